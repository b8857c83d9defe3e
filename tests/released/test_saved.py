"""What a release saved opens, whole. The files under each commit's name are never made again."""

import io
import json
import pickle
import subprocess
import sys
from pathlib import Path

import pytest

import certron
from tests.released.saved import ESTIMATORS, NAMES, RESULTS, data_of, facts, made
from tests.test_surface import SURFACE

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
        saved.save(tmp_path / "again.json", with_rows=True)
        old, new = (json.loads(each.read_text()) for each in (path, tmp_path / "again.json"))
        assert all(new[field] == old[field] for field in ("model", "claims", "reported"))
        for side in ("negative", "positive"):
            if saved is result and isinstance(label := new["data"][side], float):
                new["data"][side] = str(label)  # the pickle has the class 1.5, and the file "1.5"
        (tmp_path / "again.json").write_text(json.dumps(new))
        assert certron.load_certificate(tmp_path / "again.json") == certron.load_certificate(path)


@pytest.mark.parametrize("name", ESTIMATORS)
def test_a_released_estimators_certificates_hold(name):
    saved = opened(name).certificate_
    for certificate in saved if isinstance(saved, tuple) else [saved]:
        assert certron.check(*data_of(name), certificate=certificate)


@pytest.mark.parametrize("name", NAMES)
def test_a_new_pickle_names_only_public_modules(name):
    modules = set()

    class Watcher(pickle.Unpickler):
        def find_class(self, module, name):
            modules.add(module)
            return super().find_class(module, name)

    for thing in [opened(name)] if name == "out-of-fuel" else [opened(name), made(name)]:
        assert facts(name, Watcher(io.BytesIO(pickle.dumps(thing))).load()) == facts(name, thing)
    ours = {module for module in modules if module.startswith("certron")}
    assert ours <= {*SURFACE, "certron.verified.errors"}


@pytest.mark.parametrize("name", ["bracket", "float-run", "quasi-complete"])
def test_a_released_pickle_opens_before_certron_is_imported(name):
    program = "import pickle, sys; print(type(pickle.load(sys.stdin.buffer)).__name__)"
    content = (FOLDER / f"{name}.pickle").read_bytes()
    printed = subprocess.check_output([sys.executable, "-c", program], input=content)
    assert printed.decode().strip() == FACTS[name]["class"]


@pytest.mark.parametrize("name", [name for name in RESULTS if name != "out-of-fuel"])
def test_the_same_call_gives_the_released_answer(name):
    found = facts(name, made(name)) | {"history": FACTS[name].get("history")}  # it holds times
    assert {key: found[key] for key in FACTS[name]} == FACTS[name]
