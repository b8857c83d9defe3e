"""Folders as they really come, what is refused, and the commands."""

import json
import pickle
import socket
import subprocess
import sys

import dask
import dask.array as da
import dask.dataframe as dd
import numpy as np
import pandas as pd
import pytest

import certron
from certron._design import summary
from certron._tables import tally
from certron._tables.shards import passes
from certron.cli._main import run
from tests.shards.tables import clinic, dask_frame, folder, split

pytestmark = pytest.mark.usefixtures("in_one_thread")
FRAME = clinic("quasi-complete")
LAST = FRAME.iloc[350:]


@pytest.mark.parametrize(
    ("last", "message"),
    [
        (LAST.assign(dose=LAST["dose"].mask(LAST.index == 352)), "row 3, column 'dose'.*missing"),
        (LAST.assign(site=LAST["site"].mask(LAST.index == 352)), "row 3, column 'site'.*missing"),
        (LAST.assign(y=LAST["y"].mask(LAST.index == 352)), "row 3, column 'y'.*missing"),
        (
            LAST.assign(age="old"),
            "column 'age' holds text, and elsewhere it holds numbers",
        ),
        (LAST.drop(columns="age").assign(Alter=1), "lacks 'age' and has 'Alter', unlike"),
    ],
)
def test_a_fault_names_its_file(last, message, tmp_path):
    last.to_parquet(folder(tmp_path, FRAME) / "part.11.parquet")
    with pytest.raises(certron.InputError, match=rf"part\.11\.parquet.*{message}"):
        certron.separate(tmp_path)


@pytest.mark.slow
def test_a_frame_that_dask_reads_from_a_folder(tmp_path):
    frame = dd.read_parquet(folder(tmp_path, FRAME))
    for table in ((frame, "y"), split(frame), (frame[["site"]], frame["y"] == "yes")):
        assert certron.separate(*table).separated_rows == (597, 598, 599)
    LAST.assign(dose=np.nan).to_parquet(last := tmp_path / "part.11.parquet")
    with pytest.raises(certron.InputError, match=r"part\.11\.parquet\): row 0, column 'dose'"):
        certron.separate(*split(dd.read_parquet(tmp_path)))
    last.write_bytes(last.read_bytes()[:-20])
    with pytest.raises(certron.InputError, match=r"part\.11\.parquet: this is not readable"):
        certron.separate(dd.read_parquet(tmp_path), "y")


@pytest.mark.parametrize("damage", [lambda b: b[:-20], lambda b: b[:4] + bytes(300) + b[304:]])
@pytest.mark.parametrize("read", [str, dd.read_parquet])
def test_a_damaged_file_is_named(damage, read, tmp_path):
    file = folder(tmp_path, FRAME) / "part.11.parquet"
    file.write_bytes(damage(file.read_bytes()))
    with pytest.raises(certron.InputError, match=r"part\.11\.parquet: this is not readable"):
        certron.separate(read(tmp_path), "y")


def test_a_column_may_be_kept_in_the_names_of_folders(tmp_path):
    frame = FRAME.assign(site=FRAME["site"].replace("z", "z/y=é")).sort_values(
        "site", kind="stable"
    )
    frame.to_parquet(tmp_path, partition_cols=["site"], index=False)
    result, whole = certron.separate(tmp_path), certron.separate(*split(frame))
    assert result.columns[-1] == "site=z/y=é"
    assert result.separated_rows == whole.separated_rows
    assert result.certificate.digest == whole.certificate.digest
    frame.iloc[:1].assign(site=pd.array([None], "string")).to_parquet(
        tmp_path, partition_cols=["site"], index=False
    )
    with pytest.raises(certron.InputError, match=r"DEFAULT_PARTITION__.*column 'site'.*missing"):
        certron.separate(tmp_path)


def test_the_commands_say_which_rows_they_leave_out(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(tally, "MOST_LISTED", 20)
    folder(tmp_path / "data", FRAME.assign(dose=FRAME["dose"].mask(FRAME.index % 10 == 1)))
    assert run(["separate", "data"]) == 2
    assert "Leave out those rows with --drop-missing" in capsys.readouterr().err
    assert run(["separate", "data", "--drop-missing", "-o", "saved.json"]) == 0
    out, err = capsys.readouterr()
    assert "Separated: complete row 223 of data/part.11.parquet" in out
    assert "left out 60 rows with missing values" in err
    assert run(["check", "data", "saved.json", "--strict"]) == 0
    assert "Lines left out: 60 (2, 12, 22, " in capsys.readouterr().out
    assert run(["check", "data", "saved.json", "--strict", "--drop-missing", "--json"]) == 0
    found = json.loads(capsys.readouterr().out)
    assert (found["left_out_lines"], found["left_out_lines_count"]) == ([*range(2, 202, 10)], 60)


def test_types_that_differ_and_do_not_clash(tmp_path):
    last = LAST.astype({"age": float, "site": "category"}).set_index(LAST.index.map(str))
    last.to_parquet(folder(tmp_path, FRAME) / "part.11.parquet")
    (tmp_path / "README.txt").write_text("from the registry")
    certron.separate(tmp_path).save(tmp_path / "answer")
    result = certron.separate(tmp_path)
    assert result.certificate.digest == certron.separate(*split(FRAME)).certificate.digest
    assert "README.txt" in str(result.notes)


@pytest.mark.parametrize("name", ["late.csv", "rows.json", "part-0007"])
def test_a_file_that_may_hold_rows_is_not_passed_over(tmp_path, name):
    LAST.to_csv(folder(tmp_path, FRAME) / name)
    with pytest.raises(certron.InputError, match=f"{name}' may hold rows"):
        certron.separate(tmp_path)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"family": "cox", "time": "age"}, "the family 'cox'"),
        ({"family": "conditional", "strata": "site"}, "the family 'conditional'"),
        ({"formula": "y ~ np.log(age)"}, "whole powers"),
        ({"y": None}, "y is missing"),
        ({"y": FRAME["y"]}, "y must be cut as X is"),
    ],
)
def test_refusals(options, message):
    with pytest.raises(certron.InputError, match=message):
        certron.separate(dask_frame(FRAME), **({"y": "y"} | options))


def test_other_refusals(tmp_path, monkeypatch):
    X, y = np.arange(10.0)[:, None], np.arange(10) > 4
    with pytest.raises(certron.InputError, match="the claim 'margin'"):
        certron.check(da.from_array(X), y, certificate=certron.max_margin(X, y))
    with pytest.raises(certron.InputError, match="one value for each of X's 10 rows"):
        certron.separate(da.from_array(X), y[1:])
    with pytest.raises(certron.InputError, match="no Parquet file"):
        certron.separate(tmp_path)
    with pytest.raises(certron.InputError, match="no rows"):
        certron.separate(folder(tmp_path, FRAME.iloc[:0], ()))
    monkeypatch.setattr(summary, "MAX_LEVELS_IN_SHARDS", 3)
    with pytest.raises(certron.InputError, match=r"column 'site' has over .* different values"):
        certron.separate(dask_frame(FRAME), "y")


def test_dask_is_an_extra(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "dask", None)
    with pytest.raises(ImportError, match=r'pip install -e "\.\[dask\]"'):
        certron.separate(tmp_path)


@pytest.mark.slow
def test_a_table_in_memory_loads_nothing_for_shards():
    program = (
        "import sys, certron; X, y = [[1], [2]], [0, 1]; result = certron.separate(X, y);"
        "certron.check(X, y, certificate=result); certron.certify(X, y, model=result);"
        "print([m for m in sys.modules if m.startswith(('dask', 'distributed'))])"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "[]\n"


def test_each_piece_of_each_pass_is_reported(tmp_path):
    heard = []
    with passes.reporting_passes(heard.append):
        result = certron.separate(dask_frame(FRAME), "y")
    assert [(state.done, state.total) for state in heard] == [
        (1, 4),
        (2, 4),
        (3, 4),
        (4, 4),
    ] * result.passes
    assert heard[-1].detail == f"pass {result.passes}: checking"


def test_the_commands(tmp_path, monkeypatch, capsys):
    def command(line, code=0):
        assert run(line.split()) == code
        return "".join(capsys.readouterr()) if "--json" not in line else capsys.readouterr().out

    monkeypatch.chdir(tmp_path)
    folder(tmp_path / "data", FRAME)
    FRAME.to_parquet("whole.parquet")
    text = command("separate data --drop dose --coefficients -o saved.json")
    assert "Separated: row 248 of data/part.11.parquet, row 249 of" in text
    assert "site=z" in text
    assert "separate them: 'site[T.z]'." in command("separate data --formula y~site+age")
    assert "the same table" in command("check whole.parquet saved.json")
    assert "Columns left out: 'dose'" in command("check data saved.json --strict")
    assert "the same table" in command("check data saved.json --strict --drop dose")
    found = json.loads(command("separate data --json --expect overlap", 1))
    assert (found["separated_rows"], found["separated_rows_count"]) == ([597, 598, 599], 3)
    (tmp_path / "weights.txt").write_text("-50 0 1 0 0 0")
    assert "Wrong: row " in command("certify data weights.txt -o model.json", 1)
    folder(tmp_path / "new", clinic("overlap", seed=3))
    found = json.loads(command("evaluate model.json new --json"))
    assert found["errors"] == found["misclassified_rows_count"] > 0
    assert "Not valid" in command("check new model.json", 1)
    assert "(separator=) applies only to a file" in command("separate data --separator tab", 2)
    assert "is for a folder" in command("separate whole.parquet --scheduler unused", 2)


def test_a_scheduler_that_does_not_answer(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(passes, "_CONNECT_SECONDS", 0.2)
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{ours.getsockname()[1]}"
        assert run(["separate", str(folder(tmp_path, FRAME)), "--scheduler", address]) == 2
    assert "cannot reach a Dask scheduler" in capsys.readouterr().err


def files(path, *frames):
    for k, frame in enumerate(frames):
        frame.to_parquet(path / f"{k}.parquet")
    return path


@pytest.mark.parametrize(("one", "other"), [("yes", "yes "), ("1", "1.0"), ("a", "A")])
def test_a_labels_class_does_not_depend_on_its_neighbours(one, other):
    """The last three rows have only the second spelling, and alone would be separable."""
    frame = pd.DataFrame({"x": range(6), "y": pd.Categorical([one, "no", one, other, "no", other])})
    results = [
        certron.separate(dask_frame(frame, cuts), "y", positive=other) for cuts in ((), (3,))
    ]
    whole = certron.separate(certron.load(frame, positive=other))
    assert {result.verdict for result in results} == {whole.verdict} == {"overlap"}
    assert {result.certificate.digest for result in results} == {whole.certificate.digest}


GRADES = pd.DataFrame({"x": [1, 9, 2, 5, 8, 4], "y": ["low", "high", "low", "mid", "high", "mid"]})


def graded(rows, order, ordered=True):
    return GRADES[rows].assign(y=pd.Categorical(GRADES["y"][rows], order.split(), ordered))


@pytest.mark.parametrize("ordered", [True, False])
def test_grades_take_the_order_that_fits_every_file(ordered, tmp_path):
    later = graded(slice(2, 6), "low mid high", ordered)
    files(tmp_path, graded(slice(2), "low high", ordered), later)
    result = certron.separate(tmp_path, family="ordinal")
    assert result.verdict == "complete"
    assert result.certificate.spec.family.classes == ("low", "mid", "high")
    files(tmp_path, graded(slice(2), "mid high low", ordered))
    with pytest.raises(certron.InputError, match=r"do not make one.*order="):
        certron.separate(tmp_path, family="ordinal")


def test_grades_in_the_names_of_folders_have_no_order(tmp_path):
    graded(slice(6), "low mid high").to_parquet(tmp_path, partition_cols=["y"])
    with pytest.raises(certron.InputError, match="no declared order"):
        certron.separate(tmp_path, "y", family="ordinal")
    order = ["low", "mid", "high"]
    assert certron.separate(tmp_path, "y", family="ordinal", order=order).verdict == "complete"


def test_labels_in_memory_keep_what_they_declare():
    X = da.from_array(GRADES[["x"]].to_numpy(), 4)
    y = graded(slice(6), "low mid high")["y"]
    assert certron.separate(X, y, family="ordinal").verdict == "complete"
    with pytest.raises(certron.InputError, match="masked"):
        certron.separate(X, np.ma.array(np.arange(6) % 2, mask=np.arange(6) == 2))


def test_text_in_parquet_is_text(tmp_path):
    frame = pd.DataFrame({"region": ["NA", "NA", "1", "1", "2", "2"], "y": [1, 1, 0, 1, 0, 1]})
    (data := tmp_path / "data").mkdir()
    result = certron.separate(files(data, frame[:3], frame[3:]), formula="y ~ region")
    assert result.separated_rows == (0, 1)
    assert certron.check(frame, certificate=result).same_table
    frame.to_parquet(whole := tmp_path / "whole.parquet")
    result.save(saved := tmp_path / "saved.json")
    assert run(["check", str(whole), str(saved)]) == 0
    result = certron.separate(files(data, frame[2:4], frame[4:]), formula="y ~ region")
    assert result.columns == ("Intercept", "region[T.2]")


def test_each_file_is_read_once(tmp_path):
    folder(tmp_path / "_k=1", FRAME)
    folder(tmp_path / "_temporary", FRAME)
    (tmp_path / "loop").symlink_to(tmp_path)
    (tmp_path / "_k=1/latest.parquet").symlink_to(tmp_path / "_k=1/part.8.parquet")
    result = certron.separate(tmp_path)
    assert result.separated_rows == (597, 598, 599)
    assert all(name in str(result.notes) for name in ("links", "loop", "latest.parquet"))


@pytest.mark.parametrize(
    ("frame", "message"),
    [
        (GRADES.assign(y=[[1], [2]] * 3), r"0\.parquet: row 1, column 'y': .* each cell"),
        (GRADES.assign(x=[[1]] * 6, y=[0, 1] * 3), "column 'x': .* each cell .* --drop x"),
    ],
)
def test_a_column_that_cannot_be_read_is_named(frame, message, tmp_path):
    with pytest.raises(certron.InputError, match=message):
        certron.separate(files(tmp_path, frame))


def test_a_folders_names_and_text_are_as_given(tmp_path):
    frame = GRADES.assign(**{"x ": ["a", "#DIV/0!"] * 3, "y": [0, 1] * 3})
    found = certron.check(frame, "y", certificate=certron.separate(files(tmp_path, frame), "y"))
    assert (found.valid, found.columns) == (True, ("x", "x =a"))


def test_an_empty_part_is_named(tmp_path):
    (folder(tmp_path, FRAME) / "part-12").touch()
    with pytest.raises(certron.InputError, match="part-12"):
        certron.separate(tmp_path)


def test_a_missing_value_is_named_as_soon_as_a_part_has_one(tmp_path):
    """Its file is empty in that column, which is no reason to give up the column."""
    frame = FRAME.assign(
        dose=FRAME["dose"].mask(FRAME.index >= 100), age=FRAME["age"].mask(FRAME.index == 599)
    )
    message = r"part\.1[01]\.parquet: row 1, column 'dose'.* of this part\)\. Leave out those rows"
    with dask.config.set(scheduler="threads"), pytest.raises(certron.InputError, match=message):
        certron.separate(folder(tmp_path, frame))
    with pytest.raises(certron.InputError, match="or the column with --drop dose"):
        certron.separate(folder(tmp_path, frame.assign(dose=np.nan)))


def test_what_takes_no_shards_says_what_does(tmp_path, capsys):
    assert run(["train", str(folder(tmp_path, FRAME))]) == 2
    assert "only separate, certify, check and evaluate" in capsys.readouterr().err
    with pytest.raises(certron.InputError, match="only separate, certify, check and evaluate"):
        certron.train(*split(dask_frame(FRAME)))


def test_a_result_names_rows_and_columns_as_one_in_memory_does():
    result, whole = certron.separate(dask_frame(FRAME), "y"), certron.separate(FRAME, "y")
    for name in ("contradictions", "separating_columns"):
        assert getattr(result, name) == getattr(whole, name)
    assert tuple(result.index) == whole.index
    assert pickle.loads(pickle.dumps(result)).coefficients == whole.coefficients
    assert pickle.loads(pickle.dumps(result.certificate)) == result.certificate


@pytest.mark.parametrize(
    ("last", "message"),
    [
        (LAST.assign(y="maybe"), "has changed since the first pass"),
        (LAST[1:], "has changed since the first pass"),
        (LAST.assign(age=LAST["age"].mask(LAST.index == 599, 1)), "has changed since the first"),
    ],
)
def test_a_folder_that_changes_under_a_result(last, message, tmp_path):
    result = certron.separate(folder(tmp_path, FRAME))
    last.to_parquet(tmp_path / "part.11.parquet")
    with pytest.raises(certron.InputError, match=message):
        _ = result.coefficients
