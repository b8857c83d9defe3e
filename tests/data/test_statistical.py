"""The files of Stata, SPSS and SAS."""

import sys
from fractions import Fraction

import numpy as np
import pandas as pd
import pyreadstat
import pytest

import certron
from certron.verified.errors import MissingExtraError

FRAME = pd.DataFrame({"dose": [0.1, 0.2, 0.3, 0.4], "site": [2, 1, 2, 1], "ill": [1, 2, 2, 1]})
LABELS = {"site": {1: "south", 2: "north", 3: "west"}, "ill": {1: "yes", 2: "no"}}
WRITERS = {
    "stata": pyreadstat.write_dta,
    "spss": pyreadstat.write_sav,
    "sas": pyreadstat.write_xport,
}


@pytest.mark.parametrize("name", WRITERS)
def test_a_file_is_the_frame_that_was_saved(name, tmp_path):
    frame = FRAME.assign(gene=["AA", "Aa", "NA", "AA"])
    WRITERS[name](frame, path := tmp_path / "d")
    result = certron.separate(path, "ill")
    assert f"format={name}" in result.notes[0]
    assert result.certificate.digest == certron.separate(frame, "ill").certificate.digest
    assert certron.check(frame, certificate=result)
    assert certron.check(path, certificate=result).same_table


@pytest.mark.parametrize("name", ["stata", "spss"])
def test_value_labels_are_levels_in_the_order_of_their_codes(name, tmp_path):
    WRITERS[name](FRAME, tmp_path / "d", variable_value_labels=LABELS)
    data = certron.load(tmp_path / "d")
    assert (data.columns, data.classes) == (("dose", "site=north"), ("yes", "no"))


def test_codes_stay_apart_or_stay_numbers(tmp_path):
    labels = {"site": {1: "other", 2: "other"}, "dose": {0.1: "least"}}
    pyreadstat.write_sav(FRAME, tmp_path / "d", variable_value_labels=labels)
    assert certron.load(tmp_path / "d").columns == ("dose", "site=other (2)")


@pytest.mark.parametrize("name", ["stata", "spss"])
def test_a_missing_code_is_missing(name, tmp_path):
    code, option = {
        "stata": ("a", {"missing_user_values": {"site": ["a"]}}),
        "spss": (99, {"missing_ranges": {"site": [99]}}),
    }[name]
    frame, labels = FRAME.assign(site=[2, code, 2, 1]), {"site": LABELS["site"] | {code: "refused"}}
    WRITERS[name](frame, tmp_path / "d", variable_value_labels=labels, **option)
    with pytest.raises(certron.InputError, match=r"row 2, column 'site': .* missing"):
        certron.load(tmp_path / "d")
    data = certron.load(tmp_path / "d", drop_missing=True)
    assert (data.columns, data.left_out_lines) == (("dose", "site=north"), (2,))


@pytest.mark.parametrize("version", [114, 117, 118])
def test_statas_short_floats_and_dates(version, tmp_path):
    frame = FRAME.astype({"dose": np.float32}).assign(day=pd.date_range("2020", periods=4))
    frame.to_stata(tmp_path / "d", version=version, write_index=False, convert_dates={"day": "td"})
    assert certron.load(tmp_path / "d", drop="day").rows()[0] == (Fraction(1, 10), 2)
    model = {"formula": "ill ~ dose", "family": "cox", "time": "day"}
    assert certron.separate(tmp_path / "d", **model).coefficients == ("-inf",)


@pytest.mark.parametrize("name", WRITERS)
def test_a_file_that_is_too_large_or_cut_short_is_refused(name, tmp_path):
    WRITERS[name](pd.concat([FRAME] * 100), path := tmp_path / "d")
    with pytest.raises(certron.InputError, match="over the limit of 50"):
        certron.load(path, max_cells=50)
    path.write_bytes(path.read_bytes()[:-3001])
    with pytest.raises(certron.InputError, match=f"not readable in the format {name}"):
        certron.load(path)


def test_a_missing_extra_gives_the_install_hint(tmp_path, monkeypatch):
    pyreadstat.write_dta(FRAME, tmp_path / "d")
    monkeypatch.setitem(sys.modules, "pyreadstat", None)
    with pytest.raises(MissingExtraError, match="formats"):
        certron.load(tmp_path / "d")


def test_a_saved_model_decides_between_codes_and_labels(tmp_path):
    frame, labels = pd.DataFrame({"g": [1, 2, 3, 4], "y": [0, 0, 1, 1]}), {1: "10", 2: "b", 3: "30"}
    for name, rows in (("all", frame), ("three", frame[:3])):
        pyreadstat.write_dta(rows, tmp_path / name, variable_value_labels={"g": labels})
    on_codes, on_labels = (certron.train(certron.load(tmp_path / n)) for n in ("all", "three"))
    assert on_codes.predict(tmp_path / "three").tolist() == [0, 0, 1]
    assert certron.check(
        tmp_path / "three", certificate=certron.evaluate(tmp_path / "three", model=on_codes)
    )
    with pytest.raises(certron.InputError, match=r"row 4, .* not seen the category '4'"):
        on_labels.predict(tmp_path / "all")


def test_text_that_is_always_empty_is_missing(tmp_path):
    pyreadstat.write_dta(FRAME.assign(note=""), tmp_path / "d")
    assert certron.load(tmp_path / "d", drop="note").columns == ("dose", "site")


def test_a_transport_file_that_has_lost_a_whole_record_is_refused(tmp_path):
    pyreadstat.write_xport(pd.concat([FRAME] * 5), path := tmp_path / "d")
    path.write_bytes(path.read_bytes()[:-80])
    with pytest.raises(certron.InputError, match="cut short"):
        certron.load(path)
