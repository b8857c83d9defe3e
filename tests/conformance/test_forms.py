"""Every form of a table gives the answer that its model's definition does, with one digest."""

import numpy as np
import pytest
from scipy.optimize import linprog

import certron
from tests.conformance import forms
from tests.conformance.tables import MODELS, TABLES, inequalities

FATES = {(0, 0): "finite", (1, 0): "+inf", (0, 1): "-inf", (1, 1): "undetermined"}
PAIRED = ("cox", "conditional")
QUICK = {("genotypes", model) for model in MODELS} | {(table, "binary") for table in TABLES}
CASES = [
    pytest.param(table, model, marks=[] if (table, model) in QUICK else [pytest.mark.slow])
    for table in TABLES
    for model in MODELS
]


def expected(frame, case, model):
    """By linear programs. Scaled by 10, the cells are small integers, so no tolerance matters."""
    owners, Z = zip(*inequalities(frame.dropna(), case, model), strict=True)
    Z = np.array([[int(10 * x) for x in z] for z in Z])

    def is_possible(vector):
        bounds = {"A_ub": -np.vstack([Z, vector]), "b_ub": [0] * len(Z) + [-1]}
        return linprog(0 * vector, **bounds, bounds=(None, None)).status == 0

    strict = [i for i, z in enumerate(Z) if is_possible(z)]
    verdict = "complete" if len(strict) == len(Z) else "quasi-complete" if strict else "overlap"
    fates = [FATES[is_possible(axis), is_possible(-axis)] for axis in np.eye(Z.shape[1])]
    return verdict, tuple(sorted({owners[i] for i in strict})), tuple(fates)


def answer(result):
    return result.verdict, tuple(result.separated_rows), result.coefficients


def separate(given, case, model, *, with_formula):
    options = {"family": model.family, **model.options, **case.options, **given.options}
    if not with_formula:
        return certron.separate(given.X, given.y, **options)
    label, y = (given.y, None) if isinstance(given.y, str) else ("y", given.y)
    return certron.separate(given.X, y, formula=f"{label} ~ {' + '.join(given.names)}", **options)


@pytest.mark.parametrize("with_formula", [False, True], ids=["columns", "formula"])
@pytest.mark.parametrize(("table", "name"), CASES)
def test_every_form_gives_one_answer_and_one_digest(table, name, with_formula, tmp_path):
    case, model = TABLES[table], MODELS[name]
    frame = case.frame(model)
    right, given, results = expected(frame, case, model), {}, {}
    for form in forms.FORMS:
        given[form] = form(frame, case, model, tmp_path)
        if form in forms.IN_SHARDS and model.family in PAIRED:
            with pytest.raises(certron.InputError, match="compares rows with one another"):
                separate(given.pop(form), case, model, with_formula=with_formula)
            continue
        results[form] = separate(given[form], case, model, with_formula=with_formula)
        assert answer(results[form]) == right, form.__name__
    assert len({result.certificate.digest for result in results.values()}) == 1

    # A formula's terms name categories, which a table of indicators does not have.
    named = [form for form in given if isinstance(given[form].y, str)]
    for form in named if with_formula else given:
        for source in {forms.csv, forms.pandas, form, forms.parquet_folder} & results.keys():
            X, y, options, _ = given[form]
            found = certron.check(X, y, certificate=results[source], **options)
            assert (found.reason, found.same_table) == (None, True), (
                form.__name__,
                source.__name__,
            )


@pytest.mark.parametrize(("table", "name"), CASES)
def test_a_statsmodels_model_and_the_reference_check_agree(table, name):
    case, model = TABLES[table], MODELS[name]
    frame = case.frame(model)
    fitted = forms.statsmodels(frame, case, model)
    result = certron.separate(fitted, coefficients=True)
    assert answer(result) == expected(frame, case, model)
    assert certron.check(fitted, certificate=result, reference=True).same_table is True


@pytest.mark.parametrize("form", [forms.csv, forms.workbook])
@pytest.mark.parametrize(("table", "name"), [("genotypes", "binary"), ("words", "conditional")])
def test_written_spellings_that_may_be_two_values_are_refused(form, table, name, tmp_path):
    case, model = TABLES[table], MODELS[name]
    given = form(case.frame(model), case, model, tmp_path)
    with pytest.raises(certron.InputError, match=r"('AA', 'Aa', 'aa'|'1.1', '1.10').*--spelling"):
        separate(given._replace(options=model.sides), case, model, with_formula=False)


@pytest.mark.parametrize("form", forms.FORMS)
def test_a_missing_value_is_refused_unless_its_row_may_go(form, tmp_path):
    case, model = TABLES["missing values"], MODELS["binary"]
    given = form(case.frame(model), case, model, tmp_path)
    with pytest.raises(certron.InputError, match=r"is a missing value.*--drop-missing"):
        certron.separate(given.X, given.y)


@pytest.mark.parametrize("table", ["words", "missing values"])
def test_every_form_gives_one_diagnosis_and_one_count_of_errors(table, tmp_path):
    case, model = TABLES[table], MODELS["binary"]
    frame = case.frame(model).assign(x=lambda rows: rows["x"] % 2)
    found = set()
    for form in forms.FORMS[:8]:
        X, y, options, _ = form(frame, case, model, tmp_path)
        result = certron.separate(X, y, **options, **case.options)
        weights = {"model": [0, 1, -1, 1], **case.options}
        judged, bound = certron.certify(X, y, **weights), certron.evaluate(X, y, **weights)
        facts = result.separating_columns, result.contradictions, len(result.index)
        found.add((*facts, judged.misclassified_rows, judged.tied_rows, bound.error_bound))
    assert len(found) == 1
    columns, groups, _, wrong, tied, _ = found.pop()
    assert columns == ("g=west",)
    assert groups
    assert set(tied) < set(wrong)
