"""The file: it round-trips, it is written whole, and its parser is strict."""

import json
import pickle
from collections import Counter
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import certron
from certron._kernel.models import Linear
from certron.certificates.certificate import certificate_text
from certron.certificates.file import reparsed
from tests.certificates.samples import FIRST_KINDS, LINE, MAKERS, places, sample

VERSION_1 = Path(__file__).parent / "version1"


@pytest.mark.parametrize("name", MAKERS)
def test_a_result_survives_saving_and_pickling(name, tmp_path):
    (X, y), finder, options = MAKERS[name]
    result = finder(X, y, **options)
    result.save(tmp_path / "saved.json", with_rows=True)
    assert certron.load_certificate(tmp_path / "saved.json") == result.certificate
    assert pickle.loads(pickle.dumps(result)).certificate == result.certificate
    assert certron.check(X, y, certificate=tmp_path / "saved.json", reference=True)


@pytest.mark.parametrize("name", FIRST_KINDS)
def test_files_of_version_1_open_whole_and_hold(name):
    """These files are never regenerated: they stand for what users have saved."""
    path = VERSION_1 / f"{name}.json"
    old, new = map(json.loads, (path.read_text(), certificate_text(certron.load_certificate(path))))
    old["data"] |= {"reading": {"spelling": "loose"}, "family": {"name": "binary"}}
    assert new == old | {"version": 3}
    assert certron.check(*MAKERS[name][0], certificate=path)


GOOD = (VERSION_1 / "separator.json").read_text()
WEIGHT = json.dumps(json.loads(GOOD)["model"]["weights"][0])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "not JSON"),
        (GOOD[:-20], "not JSON"),
        ("[" * 100_000, "nested deeper"),
        ("[]", "the top level is a list"),
        (GOOD.replace('"version": 1', '"version": 4'), "later certron"),
        (GOOD.replace('"version": 1', '"version": true'), "whole number"),
        (GOOD.replace('"version": 1', '"version": 1, "version": 1'), "twice"),
        (GOOD.replace('"version": 1', '"version": 1, "optimal": true'), "unknown field 'optimal'"),
        (GOOD.replace('"rows": 4', '"rows": ' + "9" * 5000), "not JSON"),
        (GOOD.replace('{"claim": "separates"}', ""), "at least one claim"),
        (GOOD.replace('"separates"', '"wins"'), r"claims\[0\].claim"),
        (GOOD.replace('"label": "y"', r'"label": "\ud800"'), "data.label"),
        (GOOD.replace('"reading": {}', '"reading": {"max_cells": 1}'), "unknown field"),
        *(
            (GOOD.replace(f"[{WEIGHT}", f"[{bad}"), r"model.weights\[0\]")
            for bad in ["1", "NaN", '"1/0"', '"1 2"', '"1e9"', '"\\u0661"', '"1\\n"', "null"]
        ),
        (GOOD.replace(f"[{WEIGHT}", f'["{"1" * 1_000_001}"'), "1,000,000 digits"),
    ],
    ids=range(22),
)
def test_a_malformed_file_is_refused_by_place(text, message, tmp_path):
    (tmp_path / "bad.json").write_text(text)
    with pytest.raises(certron.InputError, match=message):
        certron.load_certificate(tmp_path / "bad.json")


def test_a_float_cannot_enter_through_memory():
    forged = replace(certron.train(*LINE).certificate, model=Linear((-3.0, 1.0, 0.0)))
    with pytest.raises(certron.InputError, match=r"weights\[0\] is -3.0"):
        certron.check(*LINE, certificate=forged)


def test_an_interrupted_save_leaves_the_old_file(tmp_path, monkeypatch):
    def interrupt(_):
        raise KeyboardInterrupt

    (tmp_path / "model.json").write_text("old")
    monkeypatch.setattr("os.fsync", interrupt)
    with pytest.raises(KeyboardInterrupt):
        certron.train(*LINE).save(tmp_path / "model.json", force=True)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


scalars = st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=4)
values = st.recursive(
    scalars,
    lambda v: st.lists(v, max_size=2) | st.dictionaries(st.text(max_size=2), v),
    max_leaves=3,
)
names = st.sampled_from(list(FIRST_KINDS))
many = settings(max_examples=5 * settings.default.max_examples)


@many
@given(names, values, st.randoms(use_true_random=True))
def test_any_json_gives_an_answer_or_our_error(name, value, random):
    X, y, document = sample(name)
    container, key = random.choice(list(places(document)))
    container[key] = value
    with suppress(certron.InputError):
        result = certron.check(X, y, certificate=document)
        assert result.valid == certron.check(X, y, certificate=document, reference=True).valid
        assert len(reparsed(document).predict(X)) == len(X)


@many
@given(names, st.integers(0, 10**6), st.binary(max_size=3))
def test_any_bytes_give_a_certificate_or_our_error(tmp_path_factory, name, position, noise):
    content = (VERSION_1 / f"{name}.json").read_bytes()
    position %= len(content)
    path = tmp_path_factory.getbasetemp() / "noisy.json"
    path.write_bytes(content[:position] + noise + content[position + 1 :])
    with suppress(certron.InputError):
        assert certron.load_certificate(path).claims


def corrupted(document, random):
    spots = [*places(document["claims"]), *places(document["model"])]
    container, key = random.choice(spots)
    if isinstance(container[key], int):
        container[key] = max(0, container[key] + random.choice([-1, 1]))
    elif isinstance(container[key], str) and random.random() < 0.7:
        container[key] = random.choice(["0", "1", "-1", "1/2", "finite"])
    else:
        del container[key]
    return document


def test_the_two_checkers_agree_on_corrupted_evidence_and_can_say_why():
    random, verdicts = Random(0), Counter()
    for name in list(MAKERS) * 100:
        X, y, document = sample(name)
        with suppress(certron.InputError):
            saved = reparsed(corrupted(document, random))
            fast, plain = (certron.check(X, y, certificate=saved, reference=r) for r in (0, 1))
            assert (fast.valid, fast.reason) == (plain.valid, plain.reason)
            assert "predicate is false" not in (fast.reason or "")
            verdicts[fast.valid] += 1
    assert verdicts[False] > 200
    assert verdicts[True] > 50


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (lambda d: d.update(version=0), "version"),
        (lambda d: d["data"].update(digest="F" * 64), "data.digest"),
        (lambda d: d["claims"][1]["tree"].append({}), "exactly one of 'row' or 'uses'"),
        (lambda d: d["claims"][1]["tree"].append({"row": 0, "uses": {}}), "exactly one of"),
        (lambda d: d["claims"][1]["tree"].append({"uses": {"01": 1}}), r"a key of claims\[1\]"),
        (lambda d: d["claims"][1]["tree"].append({"uses": {"0": -1}}), r"\.uses"),
        (lambda d: d["claims"][0].update(rows=[True]), r"claims\[0\].rows\[0\]"),
        (lambda d: d["data"]["reading"].update(header=None), "data.reading.header"),
        (lambda d: d["claims"][1].pop("claim"), r"claims\[1\]"),
        (lambda d: d.update({"\ud800": 1}), "not well formed"),
    ],
)
def test_malformed_is_an_error_and_not_a_verdict(edit, message):
    X, y, document = sample("bracket")
    edit(document)
    with pytest.raises(certron.InputError, match=message):
        certron.check(X, y, certificate=document)


def test_multipliers_too_large_to_expand_are_refused():
    X, y, document = sample("overlap")
    document["claims"][0]["witness"] = {str(k): f"1/{10**9 + k}" for k in range(30_000)}
    with pytest.raises(certron.InputError, match="common denominator"):
        certron.check(X, y, certificate=document)
