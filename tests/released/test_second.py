"""What the second release saved opens, whole. The files in its folder are never made again."""

import gzip
import json
import pickle
import re
import subprocess
import sys

import pytest
from sklearn.base import clone

import certron
from tests.released.second import command_facts, estimator_facts, plain, result_facts
from tests.released.second_cases import COMMANDS, ESTIMATORS, FILES, FOLDER, RESULTS, WARDS, XOR

# A claim no longer says "overlaps", which misleads where nothing is compared.
FACTS = json.loads((FOLDER / "facts.json").read_text().replace("the data overlaps: ", ""))
SCOPE = re.compile(r"on the columns? .*, without ('[^']*', )+")
ACCEPTED = {"frame-spellings": {"spelling": "loose"}}  # it took AA, Aa and aa for one level
ACCEPTED_FLAGS = {"options": ["--missing=-99", "--drop-missing"]}  # it left out a row with -99

# What a check reported wrongly. It did not list rows of weight 0, and under a formula or a
# family it named a positive class that had no part in the model.
WEIGHTLESS = {"left_out_lines": [i for i, share in enumerate(WARDS["share"]) if not share]}
COUNTS = {"positive": 1, "negative": 0}
MENDED = {"weights": WEIGHTLESS, "formula-weights": WEIGHTLESS}
MENDED |= dict.fromkeys(["binomial", "binomial-arrays", "poisson", "command-formula"], COUNTS)
HIGH = {"positive": "high", "negative": "not high"}
MENDED |= {"ordinal": HIGH, "multinomial-declared": HIGH}
MENDED |= {"formula-no-intercept": {"positive": "no", "negative": "yes"}}
for name, facts in MENDED.items():
    FACTS[name]["uses"]["check"] |= facts
PICKLES = [name for name in FACTS if "members" in FACTS[name]]


def wide_ones_slow(names):
    return [pytest.param(n, marks=pytest.mark.slow if n.endswith("-wide") else ()) for n in names]


def content(name):
    return gzip.decompress((FOLDER / f"{name}.pickle.gz").read_bytes())


def opened(name):
    return pickle.loads(content(name))


def within(found, expected):
    """What was found, without the members that have been added since the release."""
    if isinstance(found, dict) and isinstance(expected, dict) and "class" in expected:
        return {key: within(found[key], expected[key]) for key in expected if key in found}
    if isinstance(found, list) and isinstance(expected, list) and len(found) == len(expected):
        return list(map(within, found, expected))
    return found


def as_released(facts):
    """A claim's sentence now begins with its columns, if some are left out."""
    check = facts["check"]
    if check["left_out_columns"]:
        scopes = [SCOPE.match(claim) for claim in check["claims"]]
        check["claims"] = [scope.string[scope.end() :] for scope in scopes]
    return facts


def saved_again(holder, folder):
    holder.save(folder / "again.json", with_rows=True)
    return folder / "again.json"


@pytest.mark.parametrize("name", wide_ones_slow(PICKLES))
def test_a_pickle_says_what_it_said_and_can_be_pickled_again(name):
    expected = FACTS[name]["members"]
    for thing in (opened(name), pickle.loads(pickle.dumps(opened(name)))):
        assert within(plain(thing), expected) == expected


@pytest.mark.parametrize("name", wide_ones_slow(RESULTS))
def test_a_result_and_its_file_still_hold_and_predict(name, tmp_path):
    expected, loaded = FACTS[name]["uses"], certron.load_certificate(FOLDER / f"{name}.json")
    assert expected["check"]["valid"]
    options = ACCEPTED.get(name, {})
    for holder in (opened(name), loaded):
        assert as_released(result_facts(name, holder, **options)) == expected
        again = certron.load_certificate(saved_again(holder, tmp_path))
        assert as_released(result_facts(name, again, **options)) == expected
    if not name.startswith(("sparse", "overlap")):  # too slow without the primitives
        assert as_released(result_facts(name, loaded, reference=True, **options)) == expected


def test_what_changed_a_cell_or_hid_a_row_needs_the_callers_word():
    loaded = certron.load_certificate(FOLDER / "frame-spellings.json")
    assert not result_facts("frame-spellings", loaded)["check"]["valid"]
    found = command_facts("options.txt", FOLDER / "file-options.json", predicts=False)
    assert not found["check"]["valid"]


@pytest.mark.parametrize("name", ESTIMATORS)
def test_an_estimator_still_holds_and_predicts(name):
    assert estimator_facts(name, opened(name)) == FACTS[name]["uses"]


def test_an_estimator_goes_on_from_where_it_was():
    expected = clone(opened("partly-fitted")).partial_fit(*XOR, classes=[0, 1]).partial_fit(*XOR)
    assert opened("partly-fitted").partial_fit(*XOR).weights_ == expected.weights_


@pytest.mark.parametrize("name", FILES)
def test_a_file_is_read_as_its_result_remembers(name, tmp_path):
    expected, path = FACTS[f"file-{name}"]["uses"], FOLDER / f"file-{name}.json"
    assert expected["check"]["valid"]
    table, flags = FILES[name][0], ACCEPTED_FLAGS.get(name, ())
    assert as_released(command_facts(table, path, *flags, predicts=True)) == expected
    for holder in (opened(f"file-{name}"), certron.load_certificate(path)):
        again = saved_again(holder, tmp_path)
        assert as_released(command_facts(table, again, *flags, predicts=True)) == expected


@pytest.mark.parametrize("name", FILES)
def test_a_pickled_data_set_still_serves_as_a_table(name):
    data, trained = opened(f"dataset-{name}"), opened(f"file-{name}")
    for result in (trained, opened(f"separation-{name}"), certron.separate(data)):
        answer = certron.check(data, certificate=result)
        assert (answer.valid, answer.same_table) == (True, True)
    assert certron.train(data, algorithm="averaged", epochs=9).weights == trained.weights
    assert plain(trained.predict(data)) == plain(trained.predict(data.rows()))


@pytest.mark.parametrize("name", COMMANDS)
def test_what_a_command_saved_still_holds(name, tmp_path):
    verb, *words = COMMANDS[name]
    expected, path, table = FACTS[name]["uses"], FOLDER / f"{name}.json", words[verb == "evaluate"]
    assert expected["check"]["valid"]
    assert as_released(command_facts(table, path, predicts=False)) == expected
    holder = opened(f"certificate-{name}") if table == "folder" else certron.load_certificate(path)
    again = saved_again(holder, tmp_path)
    assert as_released(command_facts(table, again, predicts=False)) == expected


@pytest.mark.parametrize("name", ["formula", "sparse"])
def test_a_pickle_opens_before_certron_is_imported(name):
    program = "import pickle, sys; print(pickle.load(sys.stdin.buffer).verdict)"
    printed = subprocess.check_output([sys.executable, "-c", program], input=content(name))
    assert printed.decode().strip() == FACTS[name]["members"]["verdict"]


def test_the_files_have_every_kind_of_claim_model_and_family():
    documents = [json.loads(p.read_text()) for p in FOLDER.glob("*.json") if p.stem != "facts"]
    claims = [claim for document in documents for claim in document["claims"]]
    assert {claim["claim"] for claim in claims} == {
        *("separates", "errors", "error-bound", "inseparable", "separated-rows", "overlap"),
        *("overlap-fates", "margin", "coefficients", "lower-bound", "counted"),
    }
    assert {d["model"]["kind"] for d in documents if d["model"]} == {"linear", "ensemble", "voted"}
    families = [d["data"]["family"] for d in documents if "family" in d["data"]]
    assert {family.get("model", family["name"]) for family in families} == {
        *("multiclass", "kernel", "binary", "binomial", "multinomial", "ordinal", "poisson"),
        *("cox", "conditional"),
    }
    assert {option for d in documents for option in d["data"]["reading"]} == {
        *("format", "encoding", "sheet", "separator", "decimal", "skip_rows", "header"),
        *("row_names", "missing", "drop_missing", "drop", "levels", "file_columns"),
    }
