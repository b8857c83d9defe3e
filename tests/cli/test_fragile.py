import pytest

from tests.benchmarks import shapes
from tests.separation.test_fragile import ROUNDED


def csv(X, y):
    lines = [[*(f"c{j}" for j in range(len(X[0]))), "y"]]
    lines += [[*row, int(label)] for row, label in zip(X, y, strict=True)]
    return "".join(",".join(map(str, line)) + "\n" for line in lines)


@pytest.mark.parametrize("name", ROUNDED)
def test_rounding_gets_no_all_clear(certron, name):
    X, y, before, (row,) = ROUNDED[name]
    shown = certron("separate rounded --coefficients", rounded=csv(X, y), exact=csv(before, y))
    assert (shown.code, shown.out.startswith("Fragile:")) == (0, True)
    assert f"line {row + 2} would be separated, by 'c0'" in shown.out
    assert "Every coefficient is finite" not in shown.out
    expected = certron("separate rounded --expect overlap --coefficients --json -o c.json")
    assert (expected.code, expected.json["verdict"]) == (1, "fragile")
    assert "fragile" in expected.json["coefficients"]
    assert certron("separate rounded --expect fragile").code == 0
    assert certron("check rounded c.json --strict").code == 0
    strict = certron("separate rounded --strict --json")
    assert (strict.code, strict.json["fragile"], strict.json["fragile_rows"]) == (1, True, [row])
    plain = certron("separate exact --strict --json")
    assert (plain.code, plain.json["fragile"]) == (0, False)


def test_json_has_the_witness_unless_told_not_to(certron, monkeypatch):
    table = csv(*shapes.embeddings(250, 45))
    assert len(certron("separate wide --json", wide=table).json["witness"]) == 47
    assert "Witness:" in certron("separate wide").out
    monkeypatch.setattr("certron.separation.result.witness_among", None)
    assert certron("separate wide --json --no-witness").json["witness"] is None
    assert "Witness:" not in certron("separate wide --no-witness -o saved.json").out
    assert certron("check wide saved.json").code == 0
