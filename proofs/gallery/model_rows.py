"""Wrong rows for the families of regression."""

from certron.verified.claims.oracle import Ints, Vectors
from certron.verified.gmp import mpq
from certron.verified.model_rows import (
    Flags,
    Pairs,
    binomial_rows,
    conditional_pairs,
    cox_pairs,
    late_entry_pairs,
    multinomial_rows,
    ordinal_rows,
    poisson_rows,
)
from certron.verified.model_rows.fixed_effects import group_pairs
from certron.verified.shapes import Vector


def majority_taken_for_the_label(X: Vectors, successes: Vector, failures: Vector) -> Vectors:
    """One failure among many successes still holds its row on the boundary."""
    lead = tuple(won - lost for won, lost in zip(successes, failures, strict=True))
    nothing = mpq(0)
    return binomial_rows(
        X, tuple(max(a, nothing) for a in lead), tuple(max(-a, nothing) for a in lead)
    )


def zero_against_positive(X: Vectors, counts: Vector) -> Vectors:
    """A logit for whether the count is 0. It lets the mean of a positive count run to infinity."""
    return binomial_rows(X, counts, tuple(mpq(int(count == 0)) for count in counts))


def zero_counts_dropped(X: Vectors, counts: Vector) -> Vectors:
    """They are the only rows that can be separated, and they also bind the others."""
    kept = [i for i, count in enumerate(counts) if count > 0]
    return poisson_rows(tuple(X[i] for i in kept), tuple(counts[i] for i in kept))


def one_rival_for_each_row(X: Vectors, labels: Ints, classes: int) -> Vectors:
    """Right for two classes. With more, a row's own class must outscore every other."""
    return multinomial_rows(X, labels, classes)[:: max(1, classes - 1)]


def slopes_added_to_the_cuts(X: Vectors, labels: Ints, classes: int) -> Vectors:
    """F(cut + b·x) is the other convention. Verdicts stay right, and the slopes change sign."""
    return ordinal_rows(tuple(tuple(-a for a in x) for x in X), labels, classes)


def controls_of_other_strata(is_case: Flags, strata: Ints) -> Pairs:
    """Each stratum has its own intercept, which only pairs within it cancel."""
    return conditional_pairs(is_case, (0,) * len(strata))


def tied_events_linked_one_way(is_event: Flags, time: Vector, strata: Ints) -> Pairs:
    """As if the first of them in the table had happened first."""
    chain = cox_pairs(is_event, time, strata)
    return tuple((i, j) for i, j in chain if i < j or (j, i) not in chain)


def censored_before_a_tied_event(is_event: Flags, time: Vector, strata: Ints) -> Pairs:
    """A row that is censored at the time of an event was still at risk then."""
    chain = cox_pairs(is_event, time, strata)
    return tuple((i, j) for i, j in chain if is_event[j] or time[i] < time[j])


def leaders_not_linked(is_event: Flags, time: Vector, strata: Ints) -> Pairs:
    """A later event was at risk at each earlier one."""
    chain = cox_pairs(is_event, time, strata)
    return tuple((i, j) for i, j in chain if not is_event[j] or time[i] == time[j])


def events_paired_with_themselves(is_event: Flags, time: Vector, strata: Ints) -> Pairs:
    """The cone is right, but a row of zeros is never strict, so no verdict is `complete`."""
    return (*cox_pairs(is_event, time, strata), *((i, i) for i, e in enumerate(is_event) if e))


def at_risk_at_the_entry(is_event: Flags, entry: Vector, time: Vector, strata: Ints) -> Pairs:
    """With start-stop rows, a patient would be at risk twice where one row meets the next."""
    return late_entry_pairs(is_event, tuple(start - mpq(1, 2) for start in entry), time, strata)


def only_the_latest_leader(is_event: Flags, entry: Vector, time: Vector, strata: Ints) -> Pairs:
    """The chain, less its links to rows that had not entered. What hung on those is lost."""
    return tuple((i, j) for i, j in cox_pairs(is_event, time, strata) if entry[j] < time[i])


def entries_ignored(is_event: Flags, entry: Vector, time: Vector, strata: Ints) -> Pairs:
    """A row cannot be compared with an event that came before it did."""
    return cox_pairs(is_event, time, strata)


def groups_without_an_anchor_dropped(up: Flags, down: Flags, groups: Ints) -> Pairs:
    """Right for counts, where such a group has only zeros. Of two classes no row is an anchor."""
    pairs = group_pairs(up, down, groups)
    return tuple(pair for pair in pairs if any(up[i] and down[i] for i in pair))


def anchor_not_paired_with_itself(up: Flags, down: Flags, groups: Ints) -> Pairs:
    """The cone is right, but a count above 0 that is alone in its group would seem separated."""
    return tuple((i, j) for i, j in group_pairs(up, down, groups) if i != j)
