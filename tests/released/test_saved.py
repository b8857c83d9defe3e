"""What a release saved opens, whole. The files under each commit's name are never made again."""

import json
import pickle
from pathlib import Path

import pytest

import certron
from tests.released.saved import ESTIMATORS, NAMES, RESULTS, data_of, facts

FOLDER = Path(__file__).parent / "0ad8800"
FACTS = json.loads((FOLDER / "facts.json").read_text())


def opened(name):
    return pickle.loads((FOLDER / f"{name}.pickle").read_bytes())


@pytest.mark.parametrize("name", NAMES)
def test_a_released_pickle_says_what_it_said(name):
    found = facts(name, opened(name))
    assert {key: found[key] for key in FACTS[name]} == FACTS[name]


@pytest.mark.parametrize("name", RESULTS)
def test_a_released_result_and_its_file_hold_the_same_true_claims(name, tmp_path):
    result, path = opened(name), FOLDER / f"{name}.json"
    assert certron.check(*data_of(name), certificate=result)
    assert certron.check(*data_of(name), certificate=path, reference=True)
    for saved in (result, certron.load_certificate(path)):
        saved.save(tmp_path / "again.json")
        assert (tmp_path / "again.json").read_text() == path.read_text()


@pytest.mark.parametrize("name", ESTIMATORS)
def test_a_released_estimators_certificates_hold(name):
    saved = opened(name).certificate_
    for certificate in saved if isinstance(saved, tuple) else [saved]:
        assert certron.check(*data_of(name), certificate=certificate)
