"""Cox's model with rows that enter late, and with start-stop rows."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from hypothesis import given, settings
from hypothesis import strategies as st

import certron
from certron._design.families._risk_sets import RiskSets
from certron.cli._main import run
from certron.verified import model_rows, qvec

# The last patient has the highest dose and lives longest, but came after the first two had died.
LATE = pd.DataFrame({"dose": [2, 1, 0, 3], "start": [0, 0, 0, 2], "stop": [1, 2, 3, 3]})
LATE["died"] = [1, 1, 0, 0]
MODEL = {"formula": "died ~ dose", "family": "cox", "time": "stop"}


def test_a_row_is_not_at_risk_up_to_its_entry(tmp_path, monkeypatch):
    assert certron.separate(LATE, **MODEL).verdict == "overlap"
    result = certron.separate(LATE, **MODEL, entry="start")
    assert (result.verdict, result.separated_rows) == ("complete", (0, 1))
    for reference in (False, True):
        assert certron.check(LATE, certificate=result, reference=reference).same_table
    assert not certron.check(LATE.assign(start=0), certificate=result)
    monkeypatch.chdir(tmp_path)
    LATE.to_csv("d", index=False)
    line = "separate d --family cox --time stop --entry start --expect complete -o c"
    assert (run(line.split()), run(["check", "d", "c", "--strict"])) == (0, 0)


@pytest.mark.parametrize(("start", "verdict"), [(2, "overlap"), (2.5, "complete")])
def test_statsmodels_has_a_row_at_risk_at_its_entry(start, verdict):
    model = sm.PHReg(LATE["stop"], LATE[["dose"]], LATE["died"], entry=np.array([0, 0, 0, start]))
    assert certron.separate(model).verdict == verdict
    assert (model.loglike(np.array([50.0])) > -1e-9) == (verdict == "complete")


def test_entries_may_be_dates_or_longer_than_doubles():
    dated = {n: pd.Timestamp("2020") + pd.to_timedelta(LATE[n], "D") for n in ("start", "stop")}
    assert certron.separate(LATE.assign(**dated), **MODEL, entry="start").verdict == "complete"
    X, stop = LATE[["dose"]], [0.05, 0.1, 3, 3]
    for start, verdict in (("0.1", "complete"), ("0.099999999999999999999", "overlap")):
        found = certron.separate(X, LATE["died"], family="cox", time=stop, entry=[0, 0, 0, start])
        assert found.verdict == verdict


def test_an_entry_that_makes_no_sense_is_refused():
    with pytest.raises(certron.InputError, match=r"row 3, column 'start': the entry is not before"):
        certron.separate(LATE.assign(start=[0, 0, 0, 3]), **MODEL, entry="start")
    with pytest.raises(certron.InputError, match=r"--entry .* does not apply"):
        certron.separate(LATE, formula="died ~ dose", entry="start")


ROWS = st.tuples(st.booleans(), st.integers(0, 7), st.integers(1, 8), st.integers(0, 1))


@settings(max_examples=300)
@given(st.lists(ROWS, min_size=1, max_size=14))
def test_the_pairs_are_the_proved_ones_and_show_who_outscores(rows):
    is_event, time, stay, strata = map(np.array, zip(*rows, strict=True))
    entry = np.maximum(time - stay, -1)
    risk_sets = RiskSets.of(is_event, entry, time, strata)
    heads, tails = risk_sets.pairs()
    arguments = tuple(is_event.tolist()), qvec(entry), qvec(time), tuple(strata.tolist())
    assert tuple(zip(heads, tails, strict=True)) == model_rows.late_entry_pairs(*arguments)
    scores = stay % 3
    for _ in rows:  # the least scores above these that are in the cone
        np.maximum.at(scores, heads, scores[tails])
    tied = scores[heads] == scores[tails]
    assert risk_sets.outscoring((heads[tied], tails[tied])).tolist() == [
        i
        for i in np.flatnonzero(is_event)
        if (
            (strata == strata[i]) & (entry < time[i]) & (time >= time[i]) & (scores < scores[i])
        ).any()
    ]


def test_times_may_be_durations_and_entries_must_be_of_their_type():
    start, stop = (pd.to_timedelta(LATE[name], "D") for name in ("start", "stop"))
    model = {"family": "cox", "time": stop}
    assert (
        certron.separate(LATE[["dose"]], LATE["died"], **model, entry=start).verdict == "complete"
    )
    with pytest.raises(certron.InputError, match="of different types"):
        certron.separate(LATE[["dose"]], LATE["died"], **model, entry=LATE["start"])
