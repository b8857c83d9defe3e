"""When two spellings are one value, and which of a model's levels a value is."""

import re
from collections import defaultdict
from collections.abc import Collection, Sequence
from itertools import groupby
from unicodedata import normalize

import numpy as np

from certron._support import fold, in_full, mpq, rational
from certron._support.text import single_spaced
from certron._tables.cells import number_in, text_of

_WHOLE = re.compile(r"[+-]?(?:0|[1-9][0-9]*)(?:[.,]0*)?")
_MOMENT = re.compile(r"([0-9]{4}-[0-9]{2}-[0-9]{2})[T ]([0-9:]{8})(?:(\.[0-9]*[1-9])0*|\.0+)?")
_PRINTED_BYTES = re.compile(r"""b(['"])((?:[ -\[\]-~]|\\[\\'nrt]|\\x[0-9a-f]{2})*)\1""")
_RULES = ("exact", "words", "loose")  # each takes more spellings for one than the last


def level_name(level: object) -> str:
    """A level as a certificate names it. Equal numbers have one name, whatever their types."""
    if isinstance(level, str | bytes | bool | np.bool_) or (number := number_in(level)) is None:
        return text_of(level)
    return str(number) if number.denominator == 1 else in_full(number)


def tidy(text: str) -> str:
    """Written text without the blanks around it, and in one Unicode form."""
    return single_spaced(normalize("NFKC", text))


def are_one_value(spellings: Collection[str]) -> bool:
    """Whether texts that differ only in case, blanks or digits can hardly mean different things.

    >>> are_one_value(["north", "North", "NORTH"]), are_one_value(["1", "1.0"])
    (True, True)
    >>> are_one_value(["Aa", "aa"]), are_one_value(["M", "m"]), are_one_value(["1.1", "1.10"])
    (False, False, False)
    """
    forms = set(map(tidy, spellings))
    if len(forms) == 1 or all(map(_WHOLE.fullmatch, forms)):
        return True
    return any(forms <= _usual_cases(form.lower()) for form in forms)


def _usual_cases(word: str) -> set[str]:
    """Case tells codes apart: single letters, two capitals, and genotypes such as aa and aabb."""
    letters = sum(map(str.isalpha, word))
    if letters < 2 or all(len(list(run)) > 1 for _, run in groupby(word)):
        return {word}
    cases = {word, word.capitalize()}
    return cases | {word.title(), word.upper()} if letters > 2 or word == "no" else cases


def looser(*rules: str) -> str:
    return max(rules, key=_RULES.index)


def match_levels(found: Sequence[object], known: Sequence[object], rule: str) -> list[int | None]:
    """For each value, the position of the known one that it is, under this rule of spelling.

    A value of the same name comes first, and otherwise there must be just one that fits.
    """
    names = {level_name(level): k for k, level in enumerate(known)}
    matches = [names.get(level_name(value)) for value in found]
    if None not in matches:
        return matches
    alike: dict[mpq | str, list[int]] = defaultdict(list)
    taken = set(matches) if rule == "exact" else ()  # so 01 is not the 1 that stands beside it
    for k, level in enumerate(known):
        alike[_loose_key(level, rule)] += [] if k in taken else [k]
    for i, value in enumerate(found):
        if matches[i] is None:
            fits = [k for k in alike[_loose_key(value, rule)] if _fits(value, known[k], rule)]
            matches[i] = fits[0] if len(fits) == 1 else None
    return matches


def find_level(known: Sequence[object], label: object) -> int | None:
    """The position of the level that a caller means by `label`, however that is spelt."""
    return match_levels([label], known, "loose")[0]


def _loose_key(value: object, rule: str) -> mpq | str:
    """Loosely, the text b'a' is the bytes a, and 0.10000000149011612, a widened float32, is 0.1."""
    if rule == "loose" and isinstance(value, str) and (found := _PRINTED_BYTES.fullmatch(value)):
        value = found[2].encode().decode("unicode_escape").encode("latin-1")
    if (number := number_in(value)) is None:
        return fold(_dated(value))
    if rule == "loose" and number.denominator > 1 and abs(number) < 2**24:
        single = np.float32(float(number))
        return rational(single) if rational(float(single)) == number else number
    return number


def _dated(value: object) -> str:
    """The text, with a moment in one spelling. A workbook or a frame adds a midnight to a date."""
    if not (found := _MOMENT.fullmatch(text := text_of(value))):
        return text
    return f"{found[1]} {found[2]}{found[3] or ''}".removesuffix(" 00:00:00")


def _fits(value: object, level: object, rule: str) -> bool:
    """For two values of one `_loose_key`. A number has no spelling."""
    if rule == "loose" or not (isinstance(value, str | bytes) and isinstance(level, str | bytes)):
        return True
    texts = {_dated(value), _dated(level)}
    is_word = rule == "words" and (number_in(value) is not None or are_one_value(texts))
    return is_word or len(texts) == 1
