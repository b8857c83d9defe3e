"""Each clause of the checker rejects a certificate that breaks that clause alone.

The certificates are written by hand from docs/certificates.md, and both checkers judge each.
"""

import re
from copy import deepcopy

import pytest

import certron


def document(X, model, claim, intercept=True):
    data = {"rows": len(X), "columns": [f"x{j + 1}" for j in range(len(X[0]))], "named": False}
    data |= {"intercept": intercept, "label": "y", "positive": 1, "negative": 0, "reading": {}}
    head = {"format": "certron-certificate", "version": 1, "reported": {}}
    return head | {"data": data, "model": model, "claims": [claim]}


def linear(*weights):
    return {"kind": "linear", "weights": list(map(str, weights))}


def case(xs, y, model, name, **claim):
    X = [[x] for x in xs]
    version = 2 if name.startswith("overlap") else 1
    return X, y, document(X, model, {"claim": name} | claim) | {"version": version}


BLOCK_UP, BLOCK_DOWN = {"multipliers": {"0": "1"}}, {"multipliers": {"1": "1"}}
NOTHING = {"multipliers": {}}
NEAR = {"rows": [3, 4], "direction": ["0", "1"], "multipliers": {"0": "100", "1": "101"}}
NEAR |= {"axes": [[[0, "1"]]], "normals": []}
TRUE = {
    "separates": case([1, 2], [0, 1], linear(-3, 2), "separates"),
    "errors": case([1, 2, 3, 4], [1, 0, 1, 1], linear(-3, 1), "errors", rows=[0, 2]),
    "ensemble": case(
        [1, 2, 3],
        [0, 1, 0],
        {"kind": "ensemble", "voters": [["-2", "1"], ["2", "-1"], ["-1", "0"]], "votes": ["1"] * 3},
        "errors",
        rows=[],
    ),
    "voted": case(
        [2, 1],
        [1, 0],
        {
            "kind": "voted",
            "initial": ["0", "0"],
            "updates": [["1", "2"], ["-2", "-3"]],
            "sequence": [0, 1],
            "survivals": [0, 2, 1],
        },
        "errors",
        rows=[1],
    ),
    "witness": case(
        [1, 2, 3], [0, 1, 0], None, "inseparable", witness={"0": "1", "1": "2", "2": "1"}
    ),
    "quasi": case(
        [0, 0, 0, 1, 2],
        [0, 1, 1, 1, 1],
        None,
        "separated-rows",
        rows=[3, 4],
        direction=["0", "1"],
        balance={"0": "1", "1": "1"},
        normals=[["0", "1"]],
    ),
    "overlap": case([0, 0, 0, 1, 2], [0, 1, 1, 1, 1], None, "overlap", **NEAR),
    "collinear": case(
        [3, 3, 3, 4],
        [0, 1, 1, 1],
        None,
        "overlap-fates",
        overlap={"claim": "overlap"}
        | NEAR
        | {"rows": [3], "direction": ["-3", "1"], "normals": [[[1, "1"], [0, "-3"]]]},
        fates=[
            {"fate": "-inf", "positive": {"multipliers": {"3": "3"}}, "negative": {"index": 0}},
            {"fate": "+inf", "positive": {"index": 0}, "negative": {"multipliers": {"3": "1"}}},
        ],
        rays=[["-3", "1"]],
    ),
    "finite": case(
        [0, 0, 0, 1, 2],
        [0, 1, 1, 1, 1],
        None,
        "overlap-fates",
        overlap={"claim": "overlap"} | NEAR,
        fates=[
            {"fate": "finite", "positive": NOTHING, "negative": NOTHING},
            {"fate": "+inf", "positive": {"index": 0}, "negative": {"multipliers": {"3": "1"}}},
        ],
        rays=[["0", "1"]],
    ),
    "margin": case(
        [0, 1, 3],
        [0, 0, 1],
        linear(-2, 1),
        "margin",
        lower_squared="1",
        upper_squared="1",
        hull={"1": "1/2", "2": "1/2"},
    ),
    "fates": case(
        [0, 0, 1],
        [0, 1, 1],
        None,
        "coefficients",
        fates=[
            {"fate": "finite", "positive": BLOCK_UP, "negative": BLOCK_DOWN},
            {
                "fate": "+inf",
                "positive": {"index": 0},
                "negative": {"multipliers": {"0": "1", "2": "1"}},
            },
        ],
        rays=[["0", "1"]],
    ),
    # Row 0 has a copy. Wrong, it costs 2; right, it forces rows 2 and 3 (a copy) wrong.
    "bound": case(
        [5, 5, 5, 5, 9],
        [0, 0, 1, 1, 1],
        None,
        "lower-bound",
        errors=2,
        witnesses=[{"0": "1", "2": "1"}],
        tree=[{"row": 0}, {"uses": {}}, {"uses": {"0": 1}}],
    ),
}
USE = {"uses": {"0": 1}}
HIDING = {"rows": [], "direction": ["0", "0"]}  # calls quasi-separation overlap
FALSE = [
    ("separates", {"model": linear(-2, 1)}, "w·z = 0 on row 1"),
    ("separates", {"model": linear(3, -2)}, "w·z = -1 on row 0"),
    ("separates", {"model": linear(-3, 2, 0)}, "3 weights"),
    ("separates", {"model": None}, "there is none"),
    ("separates", {"model": TRUE["ensemble"][2]["model"]}, "needs a linear model"),
    ("errors", {"rows": [0]}, "row 2 is wrong, but not listed: w·z = 0"),
    ("errors", {"rows": [0, 1, 2]}, "row 1 is right"),
    ("errors", {"rows": [0, 0, 2]}, "increasing"),
    ("errors", {"rows": [0, 2, 4]}, "names row 4"),
    ("ensemble", {"model.votes": ["1", "1", "2"]}, "row 1 is wrong"),
    ("ensemble", {"model.voters": [["-2", "1"], ["2", "-1"], ["-1"]]}, "1 weights"),
    ("voted", {"model.survivals": [0, 1, 1]}, "row 0 is wrong"),
    ("voted", {"model.survivals": [0, 1, 2]}, "row 0 is wrong"),
    ("voted", {"rows": []}, "row 1 is wrong"),
    ("witness", {"witness": {}}, "is empty"),
    ("witness", {"witness": {"0": "0"}}, "λ = 0 on row 0"),
    ("witness", {"witness": {"0": "-1", "1": "-2", "2": "-1"}}, "λ = -1"),
    ("witness", {"witness": {"0": "1", "1": "1"}}, "Σ λ z = 1 in entry 1"),
    ("witness", {"witness": {"0": "2", "1": "1"}}, "Σ λ z = -1 in entry 0"),
    ("witness", {"witness": {"3": "1"}}, "names row 3"),
    ("witness", {"model": linear(1, 1)}, "no claim is about the model"),
    ("quasi", {"rows": [2, 3, 4]}, "w·z = 0 on row 2"),
    ("quasi", {"rows": [3]}, "w·z = 2 on row 4, expected 0"),
    ("quasi", {"rows": [4, 3]}, "increasing"),
    ("quasi", {"direction": ["0"]}, "1 entries"),
    ("quasi", {"balance": {"0": "1", "1": "2"}}, "the balance has Σ λ z = 1"),
    ("quasi", {"balance": {}}, "rank 0, expected 1"),
    ("quasi", {"normals": []}, "rank 1, expected 2"),
    ("quasi", {"normals": [["0", "0"]]}, "rank 1, expected 2"),
    ("quasi", {"normals": [["1"]]}, "normal 0 has 1 entries"),
    ("quasi", HIDING, "normal 0 has w·z = 1 on row 3"),
    ("quasi", HIDING | {"normals": []}, "rank 1, expected 2"),
    ("quasi", {"model": linear(1, 1)}, "no claim is about the model"),
    ("overlap", {"rows": [2, 3, 4]}, "w·z = 0 on row 2"),
    ("overlap", {"rows": [3]}, "w·z = 2 on row 4, expected 0"),
    ("overlap", {"rows": [4, 3]}, "increasing"),
    ("overlap", {"direction": ["0"]}, "1 entries"),
    ("overlap", {"multipliers": {"1": "100", "2": "-100"}}, "λ = -100 on row 2"),
    ("overlap", {"multipliers": {"0": "100", "5": "100"}}, "names row 5"),
    ("overlap", {"multipliers": {"0": "100", "3": "100"}}, "row 3, which is listed as separated"),
    ("overlap", {"multipliers": {"1": "100", "2": "100"}}, "too rough"),
    ("overlap", {"multipliers": {"0": "1", "1": "1"}}, "too rough"),
    ("overlap", {"multipliers": {}}, "too rough"),
    ("overlap", {"axes": []}, "row 0 is tied and not 0 in entry 0"),
    ("overlap", {"axes": [[]]}, "axis 0 does not start with a value"),
    ("overlap", {"axes": [[[2, "1"]]]}, "axis 0 names entry 2"),
    ("overlap", {"axes": [[[0, "1"], [1, "1"]]]}, "entry 1, which leads no earlier axis"),
    ("overlap", {"axes": [[[0, "1"]], [[0, "1"]]]}, "too rough"),
    ("overlap", HIDING, "row 3 is tied and not 0 in entry 1"),
    ("overlap", HIDING | {"axes": [[[0, "1"]], [[1, "1"]]]}, "too rough"),
    ("overlap", HIDING | {"normals": [[[1, "1"]]]}, "normal 0 has w·z = 1 on row 3"),
    ("overlap", HIDING | {"normals": [[[1, "0"]]]}, "normal 0 does not start with a value"),
    ("overlap", HIDING | {"normals": [[[1, "1"], [1, "-1"]]]}, "leads no earlier axis"),
    ("collinear", {"overlap.normals": []}, "row 0 is tied and not 0 in entry 1"),
    ("collinear", {"fates": []}, "0 fates"),
    ("collinear", {"rays": [["-1", "1"]]}, "ray 0 has w·z = -2 on row 0"),
    ("collinear", {"rays": []}, "names ray 0"),
    ("collinear", {"rays": [["0", "0"]]}, "where it is 0"),
    ("collinear", {"fates.0.fate": "finite"}, "called finite, and shown to be -inf"),
    ("collinear", {"fates.0.fate": "finite", "fates.0.negative": NOTHING}, "along normal 0"),
    ("collinear", {"fates.0.positive": {"multipliers": {"3": "2"}}}, "off by -1 along normal 0"),
    (
        "collinear",
        {"fates.1.fate": "finite", "fates.1.positive": {"multipliers": {"3": "-1"}}},
        "λ = -1",
    ),
    ("finite", {"fates.1.fate": "finite", "fates.1.positive": NOTHING}, "entry 1, expected -1"),
    ("finite", {"fates.0.positive": {"index": 7}}, "names ray 7, and there are 1"),
    ("finite", {"fates.0.negative": {"index": 0}}, "is ray 0, where it is 0"),
    ("margin", {"model": linear(2, -1)}, "w·z = -2 on row 0"),
    ("margin", {"lower_squared": f"{10**40 + 1}/{10**40}"}, "row 1 has (w·z)² = 1"),
    ("margin", {"upper_squared": "99/100"}, "|Σ λ z|² = 1"),
    ("margin", {"hull": {"1": "1/4", "2": "1/4"}}, "add up to 0.5"),
    ("margin", {"hull": {"0": "1"}}, "Σ λ · label = -1"),
    ("margin", {"hull": {"0": "-1", "1": "3/2", "2": "1/2"}}, "λ = -1"),
    ("fates", {"fates": []}, "0 fates"),
    ("fates", {"rays": [["1", "1"]]}, "ray 0 has w·z = -1 on row 0"),
    ("fates", {"rays": [["0", "0"]]}, "where it is 0"),
    ("fates", {"rays": [["1"]]}, "1 entries"),
    ("fates", {"rays": []}, "names ray 0"),
    ("fates", {"fates.1.fate": "finite"}, "called finite, and shown to be +inf"),
    ("fates", {"fates.1.fate": "undetermined", "fates.1.negative": {"index": 0}}, "where it is 1"),
    ("fates", {"fates.0.positive": BLOCK_DOWN}, "Σ λ z = 1 in entry 0, expected -1"),
    ("bound", {"errors": 3}, "node 1 uses no witness"),
    ("bound", {"errors": 3, "tree": [USE]}, "does not show 3"),
    ("bound", {"errors": 3, "tree": [{"row": 0}, USE, USE]}, "assumes wrong"),
    ("bound", {"witnesses": [{"0": "1", "4": "1"}]}, "witness 0 has Σ λ z = 4"),
    ("bound", {"witnesses": [{"1": "1", "2": "1"}]}, "in the place of the equal row 0"),
    ("bound", {"tree": []}, "ends before"),
    ("bound", {"tree": [{"row": 0}, {"uses": {}}]}, "ends before"),
    ("bound", {"tree": [USE, USE]}, "complete before node 1"),
    ("bound", {"tree": [{"row": 0}, {"row": 0}, USE, USE, USE]}, "again"),
    ("bound", {"tree": [{"row": 5}, USE, USE]}, "names row 5"),
    ("bound", {"tree": [{"uses": {"1": 1}}]}, "uses witness 1 of 1"),
    ("bound", {"tree": [{"uses": {"0": 0}}]}, "0 times"),
    ("separates", {"data.rows": 3}, "2 rows, and the certificate is about 3"),
    ("separates", {"data.columns": ["a", "b"]}, "X has 1 feature and the model has 2"),
    ("separates", {"data.negative": "safe"}, "the model's classes are 'safe', 1"),
    ("separates", {"data.intercept": False}, "the data needs 1"),
    ("separates", {"data.positive": 0, "data.negative": 1}, "w·z = -1 on row 0"),
]
both_checkers = pytest.mark.parametrize("reference", [False, True], ids=["fast", "reference"])


def edited(original, edits):
    copy = deepcopy(original)
    for path, value in edits.items():
        *steps, last = (int(step) if step.isdigit() else step for step in path.split("."))
        target = copy if path.startswith(("model", "data")) else copy["claims"][0]
        for step in steps:
            target = target[step]
        assert last in target
        target[last] = value
    return copy


@both_checkers
@pytest.mark.parametrize("name", TRUE)
def test_a_true_claim_is_accepted(name, reference):
    X, y, certificate = TRUE[name]
    result = certron.check(X, y, certificate=certificate, reference=reference)
    assert (result.valid, result.reason) == (True, None)


@both_checkers
@pytest.mark.parametrize(("name", "edits", "reason"), FALSE)
def test_a_false_claim_is_rejected_with_its_reason(name, edits, reason, reference):
    X, y, certificate = TRUE[name]
    result = certron.check(X, y, certificate=edited(certificate, edits), reference=reference)
    assert not result
    assert re.search(re.escape(reason), result.reason), result.reason


@both_checkers
@pytest.mark.parametrize(
    ("name", "row", "cell"),
    [
        ("separates", 1, "1.5"),
        ("errors", 2, "3.000000000000000000001"),
        ("ensemble", 1, "2.000000000000000000001"),
        ("voted", 0, "-3/5"),
        ("witness", 1, "2.000000000000000000001"),
        ("quasi", 2, "1e-400"),
        ("overlap", 2, "1e-400"),
        ("collinear", 2, "3.000000000000000000001"),
        ("margin", 2, "2.999999999999999999999"),
        ("fates", 2, "2"),
        ("bound", 3, "5.000000000000000000001"),
    ],
)
def test_changed_data_is_rejected(name, row, cell, reference):
    X, y, certificate = deepcopy(TRUE[name])
    X[row][0] = cell
    result = certron.check(X, y, certificate=certificate, reference=reference)
    assert result.reason.startswith(f"claim '{certificate['claims'][0]['claim']}' fails")


def test_a_rank_that_vanishes_modulo_the_checkers_prime_is_still_found():
    p = 2**31 - 1
    claim = {"rows": [], "direction": ["0", "0"], "normals": []}
    balance = {"0": "1", "1": "1", "2": "1", "3": "1"}
    X, y, saved = case(
        [0, 0, p, p, 7], [0, 1, 0, 1, 1], None, "separated-rows", balance=balance, **claim
    )
    assert certron.check(X, y, certificate=saved)


@pytest.mark.parametrize(
    ("name", "model", "message"),
    [
        ("ensemble", {"votes": ["1"]}, "3 voters and 1 votes"),
        ("voted", {"survivals": [1]}, "2 steps and 1 survivals"),
        ("voted", {"sequence": [0, 9]}, "an update beyond"),
        ("voted", {"survivals": [0, 2**52, 1]}, "total is not below"),
    ],
)
def test_a_vote_of_the_wrong_shape_is_malformed(name, model, message):
    X, y, document = TRUE[name]
    with pytest.raises(certron.InputError, match=message):
        certron.check(X, y, certificate=document | {"model": document["model"] | model})
