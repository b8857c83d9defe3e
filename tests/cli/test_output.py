"""`-o` destroys no data and gives none away, and a failure to print is no verdict."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from certron import InputError, load_certificate, plots, train
from certron.cli._main import run
from tests.shared import ROOT

PAIR = "x,y\n2,yes\n1,no\n"
XOR = "a,b,y\n0,0,0\n1,1,0\n0,1,1\n1,0,1\n"
pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full and /dev/fd")


def shell(line):
    return subprocess.run(f"{sys.executable} -m certron {line}", shell=True, capture_output=True)


@pytest.mark.parametrize("link", [os.link, os.symlink])
@pytest.mark.parametrize(
    ("line", "read"),
    [
        *((f"{name} d", "d") for name in ("separate", "train", "margin", "minimize", "replay")),
        *((line, read) for line in ("certify d m", "predict m d") for read in "dm"),
        *(("plot d --weights m", read) for read in "dm"),
    ],
)
def test_an_input_is_not_replaced_through_a_link(certron, line, read, link):
    certron("train d -o m", d=PAIR)
    before = Path(read).read_bytes()
    link(read, "o.svg")
    found = certron(f"{line} -o o.svg --force")
    assert (found.code, "overwrite the input" in found.err) == (2, True)
    assert Path(read).read_bytes() == before


@pytest.mark.parametrize("line", ["- -o d < d", "/dev/stdin -o d < d", "d -o /dev/stdout >> d"])
def test_an_input_is_not_replaced_through_a_redirection(certron, line):
    Path("d").write_text(PAIR)
    found = shell(f"separate {line}")
    assert (found.returncode, b"overwrite the input" in found.stderr) == (2, True)
    assert Path("d").read_text() == PAIR


def test_standard_output_keeps_what_it_held(certron):
    text = certron("separate d -o m", d=PAIR, log="before\n").out
    assert shell("separate d -o /dev/stdout >> log").returncode == 0
    assert Path("log").read_text() == f"before\n{Path('m').read_text()}{text}"


@pytest.mark.parametrize("line", ["train d", "predict m d", "plot d", "replay d"])
def test_a_descriptor_is_written_to_in_its_place(certron, line):
    name = "o.svg" if "plot" in line else "o"
    certron("train d -o m", d=PAIR)
    certron(f"{line} -o plain-{name}")
    with Path("log").open("wb", buffering=0) as log:
        Path(name).symlink_to(f"/dev/fd/{log.fileno()}")
        log.write(b"before")
        assert certron(f"{line} -o {name}").code == 0
        log.write(b"after")
    assert Path("log").read_bytes() == b"before" + Path(f"plain-{name}").read_bytes() + b"after"


def test_a_named_pipe_is_written_to(certron):
    os.mkfifo("pipe")
    with os.fdopen(os.open("pipe", os.O_RDONLY | os.O_NONBLOCK)) as reader:
        assert certron("train d -o pipe", d=PAIR).code == 0
        assert json.load(reader)["claims"]
    assert Path("pipe").is_fifo()


@pytest.mark.parametrize("target", ["o", "/dev/full"])
def test_a_failure_to_save_exits_with_2_and_keeps_the_answer(certron, target):
    Path("o").symlink_to(target)
    found = certron("separate d -o o", d=PAIR)
    assert (found.code, found.out[:8], "cannot write o" in found.err) == (2, "Complete", True)
    fields = certron("separate d -o o --json").json
    assert (fields["verdict"], fields["error"][:14]) == ("complete", "cannot write o")
    assert fields["saved"] is None


@pytest.mark.parametrize(
    ("line", "code"),
    [
        ("separate d --expect overlap 2>/dev/full", 0),
        ("separate d --expect overlap 2>&-", 0),
        ("separate d --no-such-option 2>/dev/full", 2),
        ("separate d --expect complete >/dev/full 2>/dev/full", 2),
        ("separate d --json >&-", 2),
        ("--version >/dev/full", 2),
    ],
)
def test_a_failure_to_print_is_no_verdict(certron, line, code):
    Path("d").write_text(XOR)
    found = shell(line)
    assert (found.returncode, b"Traceback" in found.stderr) == (code, False)


@pytest.mark.parametrize("options", [[], ["--json"]])
def test_the_file_is_saved_though_nothing_can_be_printed(certron, monkeypatch, capsys, options):
    Path("d").write_text(PAIR)
    with Path("/dev/full").open("w") as full, monkeypatch.context() as patch:
        patch.setattr(sys, "stdout", full)
        assert run(["train", "d", "-o", "m", *options]) == 2
    assert "Error: cannot write to standard output: No space" in capsys.readouterr().err
    assert load_certificate("m").reported["mistakes"] == 13


def test_help_into_a_closed_pipe_exits_with_0(monkeypatch):
    reader, writer = os.pipe()
    os.close(reader)
    with os.fdopen(writer, "w") as pipe, monkeypatch.context() as patch:
        patch.setattr(sys, "stdout", pipe)
        assert run(["--help"]) == 0


WRITERS = [
    *(f"{name} d" for name in ("separate", "train", "margin", "plot", "replay")),
    *("minimize d --steps 1", "certify d m", "evaluate m new", "predict m d", "predict m d --json"),
]
NEW = "x,y\n5,yes\n0,no\n-1,no\n"


@pytest.mark.parametrize("line", WRITERS)
def test_only_an_empty_file_or_an_earlier_output_is_replaced_unless_forced(certron, line):
    certron("train d -o m", d=PAIR, new=NEW)
    path = Path("o.svg" if "plot" in line else "o")
    for other in (XOR, "y\nyes\nperhaps\n", '{"a": 1}', "<!doctype html>", "<?xml?><svg/>", "\n"):
        path.write_text(other)
        found = certron(f"{line} -o {path}")
        assert (found.code, "--force" in found.err, path.read_text()) == (2, True, other)
    assert certron(f"{line} -o {path} --force").code == 0
    written = path.read_bytes()
    is_marked = line != "predict m d"  # bare labels could as well be the true ones
    assert certron(f"{line} -o {path}").code == (0 if is_marked else 2)
    path.write_text("")
    assert certron(f"{line} -o {path}").code == 0
    assert path.read_bytes() == written != b"\n"


@pytest.mark.parametrize("line", ["predict m d", "plot d", "replay d"])
def test_another_commands_output_is_of_another_kind(certron, line):
    certron("train d -o m", d=PAIR)
    certron("train d -o o.png")
    assert certron(f"{line} -o o.png").code == 2
    assert load_certificate("o.png").rows == 2


def test_a_png_is_replaced_only_if_certron_drew_it(certron):
    from matplotlib.figure import Figure

    Figure((1, 1)).savefig("theirs.png")
    codes = [certron(f"plot d -o {name}.png", d=PAIR).code for name in ("ours", "ours", "theirs")]
    assert codes == [0, 0, 2]


def test_predict_does_not_replace_what_may_be_the_true_labels(certron):
    certron("train d -o m", d=PAIR)
    truth = certron("predict m d").out
    assert "--force" in certron("predict m d -o truth", truth=truth).err
    assert [certron(f"predict m d -o truth{flag}").code for flag in ("", " --force")] == [2, 0]


@pytest.mark.parametrize("line", [*WRITERS, "train d --algorithm voted"])
def test_the_refusal_comes_before_the_data_is_read(certron, line):
    certron("train d -o m", d=PAIR)
    Path("d").unlink()
    Path("o.svg").write_text(XOR)
    assert "o.svg exists, and is not" in certron(f"{line} -o o.svg").err
    assert "an existing folder" in certron(f"{line} -o no/o.svg").err


@pytest.mark.parametrize("line", ["evaluate m new", "certify d m", "predict m d"])
def test_the_model_is_not_replaced_even_by_force(certron, line):
    certron("train d -o m", d=PAIR, new=NEW)
    before = Path("m").read_bytes()
    assert "overwrite the input m" in certron(f"{line} -o m --force").err
    assert Path("m").read_bytes() == before


@pytest.mark.parametrize("force", ["", "--force"])
def test_data_that_comes_through_a_pipe_is_not_replaced(certron, force):
    Path("d.csv").write_text(PAIR)
    line = f"cat d.csv | {sys.executable} -m certron separate - -o d.csv {force}"
    assert subprocess.run(line, shell=True, capture_output=True).returncode == 2
    assert Path("d.csv").read_text() == PAIR


@pytest.mark.parametrize("name", ["d/a.parquet", "d/k=1/b", "d/new.parquet", "far", "soft", "hard"])
def test_a_folders_part_is_not_replaced_even_by_force(certron, name):
    Path("d/k=1").mkdir(parents=True)
    for part in (parts := ("d/a.parquet", "d/k=1/b", "far")):
        pq.write_table(pa.table({"x": [1, 2], "y": [0, 1]}), part)
    Path("d/c.parquet").symlink_to("../far")
    Path("d/broken").symlink_to("nowhere")
    Path("soft").symlink_to("d/a.parquet")
    Path("hard").hardlink_to("d/a.parquet")
    found = certron(f"separate d -o {name} --force")
    assert (found.code, "the input d: choose another name" in found.err) == (2, True)
    assert [len(pq.read_table(part)) for part in parts] == [2, 2, 2]
    assert not Path("d/new.parquet").exists()


def test_a_certificate_may_be_kept_in_its_folder(certron):
    Path("d").mkdir()
    pq.write_table(pa.table({"x": [1, 2], "y": [0, 1]}), "d/a.parquet")
    assert [certron("separate d -o d/saved.json").code for _ in range(2)] == [0, 0]


@pytest.mark.parametrize("algorithm", ["voted", "kernel"])
def test_a_model_that_holds_rows_is_saved_only_with_rows(certron, algorithm):
    training = f"train d --algorithm {algorithm}"
    assert (
        certron(f"{training} -o m --with-rows", d="x,y\n1.0625,yes\n-3.1875,no\n", new=NEW).code
        == 0
    )
    assert "17/16" in Path("m").read_text()
    for line in (training, "evaluate m new"):
        for options in ("-o o", "-o o --force", "-o /dev/stdout"):
            found = certron(f"{line} {options}")
            assert (found.code, found.out, Path("o").exists()) == (2, "", False)
            assert "holds training rows" in found.err
            assert "--with-rows" in found.err
        assert certron(line).code == 0
    assert certron("evaluate m new -o o --with-rows").code == 0
    assert "--with-rows" in certron(f"train absent --algorithm {algorithm} -o o").err


@pytest.mark.parametrize("algorithm", ["voted", "kernel"])
def test_json_holds_no_training_row(certron, algorithm):
    table = "x,y\n1.0625,yes\n3.3125,no\n"
    found = certron(f"train d --algorithm {algorithm} --json", d=table)
    assert found.json["status"] == "converged"
    assert not [cell for cell in ("17/16", "53/16", "1.0625", "3.3125") if cell in found.out]


@pytest.mark.parametrize("algorithm", ["voted", "kernel"])
def test_python_saves_rows_only_with_rows(tmp_path, algorithm):
    result = train([[1], [2]], [0, 1], algorithm=algorithm)
    result.save(tmp_path / "m", with_rows=True)
    for holder in (result, result.certificate, load_certificate(tmp_path / "m")):
        with pytest.raises(InputError, match=r"holds training rows.*with_rows=True"):
            holder.save(tmp_path / "o", force=True)
    assert not (tmp_path / "o").exists()


@pytest.mark.parametrize("make", [train, plots.replay])
def test_python_replaces_another_kind_of_file_only_by_force(tmp_path, make):
    (path := tmp_path / "d.csv").write_text(PAIR)
    result = make([[1], [2]], [0, 1])
    with pytest.raises(InputError, match="force=True"):
        result.save(path)
    assert path.read_text() == PAIR
    result.save(path, force=True)
    result.save(path)
    assert path.read_text() != PAIR


def test_what_a_release_saved_is_an_earlier_output(certron):
    saved = sorted((ROOT / "tests/released").glob("*/voted.json"))
    assert saved
    for file in saved:
        assert certron("train d -o m", d=PAIR, m=file.read_text()).code == 0
