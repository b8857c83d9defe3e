"""Each family against its definition in `verified`, against brute force, and on published data."""

import json
import pickle

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse

import certron
from certron._support import mpq
from certron._tables import limits
from certron._tables.sparse_matrix import SparseMatrix
from certron.verified import model_rows, qvec
from tests.separation import brute
from tests.shared import public_data

FAMILIES = ["binary", "binomial", "multinomial", "ordinal", "poisson", "cox", "conditional"]
Q, P, N, F, U = "quasi-complete", "+inf", "-inf", "finite", "undetermined"
DOSES, LINE = [[1], [2], [4], [8]], [[x] for x in range(1, 9)]
CASES = {
    "one mixed dose": (
        (DOSES, [0, 0, 3, 8], {"family": "binomial", "failures": [9, 7, 4, 0]}),
        (Q, (0, 1, 3), (N, P)),
    ),
    "two mixed doses": (
        (DOSES, [0, 1, 5 * 10**6, 8], {"family": "binomial", "failures": [9, 7, 4 * 10**6, 0]}),
        ("overlap", (), (F, F)),
    ),
    "a zero count": (
        ([[0], [0], [1], [1]], [0, 1, 0, 1], {"example_weights": [31, 12, 0, 7]}),
        (Q, (3,), (F, P)),
    ),
    "one group always walks": (
        (
            [[0]] * 4 + [[1]] * 2,
            ["bus", "car", "walk", "bus", "walk", "walk"],
            {"family": "multinomial"},
        ),
        (Q, (4, 5), (F, U, F, P)),
    ),
    "two pairs of classes": (
        (LINE, list("ababcdcd"), {"family": "multinomial"}),
        (Q, tuple(range(8)), (F, F, N, P, N, P)),
    ),
    "one cut separates": (
        (LINE[:6], [1, 1, 2, 3, 2, 3], {"family": "ordinal"}),
        ("overlap", (), (F, F, F)),
    ),
    "zero counts by a combination": (
        (
            [[1, 1], [2, 2], [4, 4], [3, 3], [1, 3], [2, 5]],
            [3, 1, 4, 0, 0, 0],
            {"family": "poisson"},
        ),
        (Q, (4, 5), (F, P, N)),
    ),
    "zeros on one side": ((LINE[:4], [0, 0, 2, 5], {"family": "poisson"}), ("overlap", (), (F, F))),
    "a log link": (
        ([[1], [2], [5], [7]], [0, 0, 1, 1], {"family": "poisson"}),
        ("overlap", (), (F, F)),
    ),
    "one arm fails first": (
        ([[1]] * 3 + [[0]] * 3, [1, 0, 1, 1, 1, 0], {"family": "cox", "time": [2, 3, 5, 8, 9, 12]}),
        (Q, (0, 2), (P,)),
    ),
    "matched pairs": (
        (
            [[2], [1], [5], [4], [8], [8]],
            [1, 0] * 3,
            {"family": "conditional", "strata": list("aabbcc")},
        ),
        (Q, (0, 2), (P,)),
    ),
    "no events at all": ((LINE[:3], [0, 0, 0], {}), ("complete", (0, 1, 2), (U, U))),
}


def sides(options):
    return {name: value for name, value in options.items() if name != "family"}


@pytest.mark.parametrize("name", CASES)
def test_the_small_cases(name, tmp_path):
    (X, y, options), expected = CASES[name]
    result = certron.separate(X, y, **options, coefficients=True)
    result.save(tmp_path / "c.json")
    for each in (result, pickle.loads(pickle.dumps(certron.separate(X, y, **options)))):
        assert (each.verdict, each.separated_rows, each.coefficients) == expected
        assert len(each.columns) == len(each.coefficients)
        assert not each.fragile
    saved = json.loads((tmp_path / "c.json").read_text())
    assert saved["data"]["family"]["model"] == options.get("family", "binary")
    for reference in (False, True):
        found = certron.check(X, y, certificate=saved, reference=reference, **sides(options))
        assert (found.reason, found.same_table) == (None, True)


@st.composite
def problems(draw, family):
    rows, width = draw(st.integers(1, 6)), draw(st.integers(1, 1 if family == "multinomial" else 2))

    def column(*values):
        return draw(st.lists(st.sampled_from(values), min_size=rows, max_size=rows))

    cells = draw(
        st.sampled_from([(0, 0, 1, -1, 2), (0.1, 0.3, 0.1 + 0.2, 0), (0, "1/3", 2**70, 2**70 + 1)])
    )
    X = [list(row) for row in zip(*(column(*cells) for _ in range(width)), strict=True)]
    options = {"family": family}
    if draw(st.booleans()):
        options["example_weights"] = [1, *column(0, 1, 2.5)[1:]]
    if family == "binomial":
        options["failures"] = column(0, 0, 3)
    if family == "cox":
        options["time"] = column(1, 2, 2.5, 7)
    if family == "cox" and draw(st.booleans()):
        stays = column(0.5, 1, 1.5, 5, 9)
        options["entry"] = [end - stay for end, stay in zip(options["time"], stays, strict=True)]
    if family == "conditional" or (family == "cox" and draw(st.booleans())):
        options["strata"] = column(4, 4, 9)
    return (
        X,
        column(0, 1) if family in ("binary", "cox", "conditional") else column(0, 1, 2),
        options,
    )


def written_out(X, y, options):
    """(the table's row, z) for every inequality of the model, straight from its definition."""
    family, n = options["family"], len(X)
    used = [i for i in range(n) if options.get("example_weights", [1] * n)[i]]
    x = brute.signed(X, [1] * n, family not in ("ordinal", "cox", "conditional"))
    classes, strata = sorted({y[i] for i in used}), options.get("strata", [0] * n)

    def times(factor, v):
        return tuple(factor * a for a in v)

    for i in used:
        k = classes.index(y[i])
        if family in ("binary", "binomial", "poisson"):
            down = {"binary": not y[i], "poisson": True}.get(family) or options.get(
                "failures", [0] * n
            )[i]
            yield from [(i, x[i])] * bool(y[i]) + [(i, times(-1, x[i]))] * bool(down)
        elif family == "multinomial":
            for rival in set(range(len(classes))) - {k}:
                yield (
                    i,
                    sum((times((c == k) - (c == rival), x[i]) for c in range(1, len(classes))), ()),
                )
        elif family == "ordinal":
            for cut, sign in ((k, 1), (k - 1, -1)):
                if cut in (cuts := range(len(classes) - 1)):
                    yield i, times(sign, [c == cut for c in cuts]) + times(-sign, x[i])
        elif y[i]:
            for j in used:
                entry, time = options.get("entry", [0] * n), options.get("time")
                is_rival = entry[j] < time[i] <= time[j] if family == "cox" else not y[j]
                if j != i and strata[j] == strata[i] and is_rival:
                    yield i, tuple(a - b for a, b in zip(x[i], x[j], strict=True))


def separated(pairs):
    strict = brute.separated([z for _, z in pairs])
    verdict = "overlap" if not strict else "complete" if len(strict) == len(pairs) else Q
    return verdict, tuple(sorted({pairs[k][0] for k in strict}))


@pytest.mark.parametrize("family", FAMILIES)
@settings(max_examples=40)
@given(data=st.data())
def test_no_difference_from_brute_force(family, data):
    X, y, options = data.draw(problems(family))
    result, pairs = certron.separate(X, y, **options), list(written_out(X, y, options))
    assert not result.fragile or any(0.1 + 0.2 in row for row in X)
    verdict = result.verdict.replace("fragile", "overlap")  # what is true of the cells as given
    fates = brute.exact_fates(result, X)
    assert (verdict, result.separated_rows) == (
        separated(pairs) if pairs else ("uninformative", ())
    )
    assert fates == (brute.fates([z for _, z in pairs]) if pairs else (U,) * len(result.columns))
    assert certron.check(X, y, certificate=result, **sides(options))
    constant = [j for j in range(len(X[0])) if len({row[j] for row in X}) == 1]
    if len({z[0] > 0 for _, z in pairs}) > 1 or family not in ("binary", "binomial", "poisson"):
        alone = [
            separated(list(written_out([[row[j]] for row in X], y, options)))[1]
            for j in range(len(X[0]))
        ]
        assert result.separating_columns == tuple(
            f"x{j + 1}" for j, rows in enumerate(alone) if rows
        )
    assert not {f"x{j + 1}" for j in constant} & set(result.separating_columns)


@pytest.mark.parametrize("family", FAMILIES[1:])
@settings(max_examples=25)
@given(data=st.data())
def test_the_rows_are_those_that_coq_knows(family, data):
    X, y, options = data.draw(problems(family))
    options.pop("example_weights", None)
    rows = certron.separate(X, y, **options).certificate.checked[0].parts.rows
    plain, with_one = tuple(map(qvec, X)), tuple(qvec([1, *x]) for x in X)
    labels, flags = tuple(sorted(set(y)).index(k) for k in y), tuple(map(bool, y))
    strata = tuple(options.get("strata", [0] * len(y)))
    expected = {
        "binomial": lambda: model_rows.binomial_rows(with_one, qvec(y), qvec(options["failures"])),
        "poisson": lambda: model_rows.poisson_rows(with_one, qvec(y)),
        "multinomial": lambda: model_rows.multinomial_rows(with_one, labels, len(set(y))),
        "ordinal": lambda: model_rows.ordinal_rows(plain, labels, len(set(y))),
        "cox": lambda: model_rows.difference_rows(
            plain,
            model_rows.late_entry_pairs(
                flags, qvec(options["entry"]), qvec(options["time"]), strata
            )
            if "entry" in options
            else model_rows.cox_pairs(flags, qvec(options["time"]), strata),
        ),
        "conditional": lambda: model_rows.difference_rows(
            plain, model_rows.conditional_pairs(flags, strata)
        ),
    }[family]()
    assert tuple(map(rows.z, range(len(rows)))) == expected
    assert tuple(tuple(mpq(a, d) for a in z) for z, d in rows.named(range(len(rows)))) == expected
    w = qvec(
        data.draw(
            st.lists(st.sampled_from([0, 1, -1, "1/3"]), min_size=rows.width, max_size=rows.width)
        )
    )
    assert rows.signs(w).tolist() == [np.sign(certron.verified.dot(w, z)) for z in expected]


@pytest.mark.parametrize("name", CASES)
def test_sparse_storage_changes_nothing(name, monkeypatch):
    (X, y, options), expected = CASES[name]
    dense = certron.separate(X, y, **options)
    monkeypatch.setattr(limits, "SMALL_CELLS", 0)
    monkeypatch.setattr(limits, "CELLS_PER_ENTRY", 0)
    result = certron.separate(sparse.csr_array(X), y, **options)
    assert isinstance(result._data.matrix, SparseMatrix)
    assert (result.verdict, result.separated_rows, result.coefficients) == expected
    for name in ("separating_columns", "contradictions", "refit"):
        assert getattr(result, name) == getattr(dense, name)
    assert certron.check(X, y, certificate=result, **sides(options)).same_table


@pytest.mark.parametrize("number", range(1, 13))
def test_the_poisson_files_of_ppmlhdfe(number):
    frame = pd.read_csv(public_data(f"models/poisson/{number:02}.csv"))
    terms = [f"C({name})" if name.startswith("id") else name for name in frame.columns[1:-1]]
    result = certron.separate(frame, formula="y ~ " + " + ".join(terms), family="poisson")
    assert result.separated_rows == tuple(np.flatnonzero(frame["separated"]))


@pytest.mark.parametrize(
    ("name", "family", "formula", "count"),
    [
        ("lizards", "binomial", "grahami + opalinus ~ .", 0),
        ("Silvapulle", "binary", "case ~ sex * ghq", 33),
        ("Alligators", "multinomial", "foodchoice ~ size + lake * sex", 114),
        ("Alligators", "multinomial", "foodchoice ~ size + lake + sex", 0),
        ("HDSS", "ordinal", "WTSSHI ~ C(trustSHI) * C(knowledge) + gender + C(chronic)", 4),
        ("HDSS", "ordinal", "WTSSHI ~ C(trustSHI) + C(knowledge) + gender + C(chronic)", 0),
    ],
)
def test_the_published_models(name, family, formula, count):
    frame = pd.read_csv(public_data(f"models/{name}.csv"))
    result = certron.separate(frame, formula=formula, family=family)
    assert (result.verdict, len(result.separated_rows)) == (Q if count else "overlap", count)
    assert not result.fragile
    assert certron.check(frame, certificate=result)


@pytest.mark.parametrize(
    ("y", "options", "reason"),
    [
        ([0, 3, 1, 7], {}, "--family.* poisson .* ordinal .* multinomial"),
        (list("abca"), {}, r"family=\): ordinal .* multinomial"),
        ([0, 1, 0, 1], {"family": "logit"}, "give binary, binomial"),
        ([0, 1, 0, 1], {"family": "cox"}, "needs --time"),
        ([0, 1, 0, 1], {"time": [1, 2, 3, 4]}, "does not apply.*--family cox"),
        ([0, 1, 0, 1], {"family": "cox", "time": [1, 2]}, "X has 4 rows and time has 2 values"),
        (
            [0, 1, 0, 1],
            {"family": "cox", "time": [1, 2, np.nan, 4]},
            "row 2 of time.*missing",
        ),
        ([0, 1, 0, 1], {"family": "cox", "time": list("12x4")}, "row 2 of time: 'x'"),
        ([0, 1, 0, 1], {"example_weights": [1, -1, 1, 1]}, "row 1.* -1 .*from 0 up"),
        ([0, 1, 0, 1], {"example_weights": [0] * 4}, "all zero"),
        ([0, -1, 0, 1], {"family": "poisson"}, "row 1 of y: -1 .*from 0 up"),
        (list("abab"), {"family": "poisson"}, "row 0 of y: 'a' .*give numbers"),
        ([0, 1, 2, 1], {"family": "poisson", "positive": 1}, "does not apply"),
    ],
)
def test_what_does_not_fit_is_named(y, options, reason):
    with pytest.raises(certron.InputError, match=reason):
        certron.separate(DOSES, y, **options)


def test_a_certificate_is_false_of_other_times_weights_or_classes():
    (X, y, options), _ = CASES["one arm fails first"]
    result = certron.separate(X, y, **options)
    found = certron.check(X, y, certificate=result, time=options["time"][::-1])
    assert (found.valid, found.same_table) == (False, False)
    assert (
        "classes are"
        in certron.check(X, list("abaaab"), certificate=result, **sides(options)).reason
    )
    with pytest.raises(certron.InputError, match="give time="):
        certron.check(X, y, certificate=result)
    with pytest.raises(certron.InputError, match="holds no classifier"):
        result.predict(X)


def test_a_class_that_the_data_lacks_cannot_be_made_to_look_separated(tmp_path):
    X, y = [[0]] * 3, list("abc")
    certron.separate(X, y, family="multinomial", example_weights=[1, 1, 0]).save(
        tmp_path / "c.json"
    )
    saved = json.loads((tmp_path / "c.json").read_text())
    assert saved["data"]["family"]["classes"] == ["a", "b"]
    saved["data"]["family"]["classes"] = ["a", "b", "c"]
    assert "classes are" in certron.check(X, y, certificate=saved, example_weights=[1, 1, 0]).reason


def test_grades_keep_their_declared_order_and_text_is_never_sorted():
    grades = ["low", "low", "mid", "mid", "high", "high"]
    declared = pd.Series(pd.Categorical(grades, ["none", "low", "mid", "high"]))
    assert certron.separate(LINE[:6], declared, family="ordinal").verdict == "complete"
    with pytest.raises(certron.InputError, match=r"no declared order.*order="):
        certron.separate(LINE[:6], grades, family="ordinal")
    listed = certron.separate(LINE[:6], grades, family="ordinal", order=["low", "mid", "high"])
    assert listed.verdict == "complete"


@pytest.mark.parametrize(
    ("y", "options"),
    [
        ([0, 0, 0, 0], {"family": "cox", "time": [1, 2, 3, 4]}),
        ([0, 1, 0, 1], {"family": "cox", "time": [1, 2, 3, 4], "strata": list("abcd")}),
        ([0, 1, 0, 1], {"family": "conditional", "strata": list("abcd")}),
    ],
)
def test_where_nothing_is_compared_the_verdict_says_so(y, options):
    result = certron.separate(DOSES, y, **options)
    assert (result.verdict, result.unique) == ("uninformative", False)
    assert result.coefficients == ("undetermined",)
    assert certron.check(DOSES, y, certificate=result, **sides(options))


@pytest.mark.usefixtures("either_route")
def test_collinear_columns_have_no_unique_estimate():
    X, y = np.array([[1, 2], [2, 4], [3, 6], [4, 8], [5, 10]]), [0, 1, 0, 1, 0]
    assert repr(certron.separate(X, y)).startswith("Separation(verdict='overlap', unique=False")
    assert certron.separate(X[:, :1], y).unique


def test_refit_refuses_a_repeated_index():
    half = pd.DataFrame({"x": [1, 2, 2, 3], "y": [0, 0, 1, 1]})
    both = pd.concat([half, half])
    with pytest.raises(certron.InputError, match=r"index repeats.*reset_index"):
        _ = certron.separate(both, formula="y ~ x").refit
    assert certron.separate(both.reset_index(drop=True), formula="y ~ x").refit[0] == [1, 2, 5, 6]


def test_equal_rows_with_other_labels_are_grouped():
    X = [[0.1, 2], [5, 5], [0.1, 2], ["0.10000000000000000001", 2], [5, 5], [0.1, 2]]
    assert certron.separate(X, [0, 1, 1, 1, 1, 0]).contradictions == ((0, 2, 5),)


def test_a_difference_that_doubles_take_for_zero():
    X = [[0, 2**70], [0, 2**70 + 1], ["1/3", 0], ["1/3", 0]]
    result = certron.separate(X, [0, 1, 0, 0], family="conditional", strata=[4] * 4)
    assert (result.verdict, result.coefficients) == ("complete", (U, "+inf"))
