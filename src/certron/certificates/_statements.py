"""What each claim says, in words."""

from collections.abc import Sequence

from certron._design.families import Binary, Regression
from certron._design.spec import Spec
from certron._kernel import claims
from certron._support import listing, mpq, number, plural, show, some
from certron._tables.names import Names, name_at
from certron.certificates.certificate import count_examples

ASSUMPTION = "the rows are independent draws that had no part in choosing the model"


def statement(claim: claims.Claim, spec: Spec, used: Names, left_out: Sequence[str]) -> str:
    """If the table has columns that the claim leaves out, the sentence names those it is about."""
    if isinstance(claim, claims.Counted):
        words = _counted(claim.count, claim.claim, spec)
    else:
        words = _listed(claim, spec)
    if not left_out:
        return words
    names = listing((show(name_at(used, j)) for j in range(len(used))), len(used))
    noun = "column" if len(used) == 1 else "columns"
    return f"on the {noun} {names or 'none'}, without {some(left_out)}, {words}"


def _counted(count: int, claim: claims.Listing, spec: Spec) -> str:
    origin, rows = "" if spec.intercept else " through the origin", plural(count, "row")
    match claim:
        case claims.Errors():
            return f"the model{origin} errs on exactly {rows}"
        case claims.ErrorBound(_, confidence, bound):
            errors = _counted(count, claims.Errors(()), spec)
            return _with_bound(errors, confidence, bound)
        case claims.OverlapFates(overlap, fates, rays):
            of_fates = _listed(claims.Coefficients(fates, rays), spec)
            return f"{_counted(count, overlap, spec)}, and {of_fates}"
    which = (
        "" if spec.intercept or not isinstance(spec.family, Binary) else f" by a hyperplane{origin}"
    )
    if not count:
        return f"no row is separated{which}"
    return f"the rows separated{which} are exactly the {count:,} that the direction scores above 0"


def _with_bound(errors: str, confidence: mpq, bound: mpq) -> str:
    return (
        f"{errors}, so with confidence {number(confidence)} its true error is at most "
        f"{number(bound)}, if {ASSUMPTION}"
    )


def _listed(claim: claims.Claim, spec: Spec) -> str:
    if isinstance(spec.family, Regression):
        return _about_inequalities(claim, spec)
    origin = "" if spec.intercept else " through the origin"
    rivals = spec.rivals
    match claim:
        case claims.Separates():
            return f"the model{origin} separates the classes"
        case claims.Errors(rows):
            wrong = count_examples(spec, rows)
            return f"the model{origin} errs on exactly {plural(wrong, 'row')}"
        case claims.ErrorBound(rows, confidence, bound):
            return _with_bound(_listed(claims.Errors(rows), spec), confidence, bound)
        case claims.Inseparable(witness):
            named = count_examples(spec, witness)
            return f"no {rivals} separates the classes, by a witness of {plural(named, 'row')}"
        case claims.SeparatedRows() if not isinstance(spec.family, Binary):
            return f"some {rivals} separates the classes"
        case claims.OverlapFates(overlap, fates, rays):
            parts = overlap, claims.Coefficients(fates, rays)
            return ", and ".join(_listed(part, spec) for part in parts)
        case claims.SeparatedRows(rows) | claims.Overlap(rows):
            which = (
                "separated rows" if spec.intercept else f"rows separated by a hyperplane{origin}"
            )
            return f"the {which} are exactly the {len(rows):,} listed"
        case claims.MarginBounds(lower, upper):
            above = f"none{origin} exceeds {number(upper)}"
            return f"the model's squared margin is at least {number(lower)}, and {above}"
        case claims.Coefficients(fates):
            listed = listing((entry.fate for entry in fates), len(fates))
            return f"the coefficients' fates{origin and f' in a model{origin}'} are {listed}"
        case claims.LowerBound(errors):
            return f"every hyperplane{origin} errs on at least {plural(errors, 'row')}"
    raise TypeError("a counted claim lists no rows")


def _about_inequalities(claim: claims.Claim, spec: Spec) -> str:
    match claim:
        case claims.OverlapFates(overlap, fates, rays):
            of_fates = _about_inequalities(claims.Coefficients(fates, rays), spec)
            return f"{_about_inequalities(overlap, spec)}, and {of_fates}"
        case claims.SeparatedRows(()) | claims.Overlap(()):
            return "none of the inequalities can be strict"
        case claims.SeparatedRows(rows) | claims.Overlap(rows):
            return f"the data is separated: exactly {len(rows):,} of the inequalities can be strict"
        case claims.Coefficients(fates):
            shown = [fates[j].fate for j in spec.shown_weights() if j < len(fates)]
            aside = ", fixed effects aside," * (len(shown) < len(fates) == spec.width)
            return f"the coefficients' fates{aside} are {listing(shown, len(shown)) or 'none'}"
    return "the inequalities cannot all be strict"
