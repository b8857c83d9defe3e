from hypothesis import HealthCheck, given, settings

from certron.testing import check_learner
from certron.verified import correctly_classified, qvec, training_set, zero


def debug(perceptron):
    """Debug from a counterexample"""
    report = check_learner(perceptron)
    assert report, report


def meet_the_premise(separable):
    """Meet the premise"""
    drawn = []

    @settings(
        max_examples=100,
        derandomize=True,
        database=None,
        deadline=None,
        suppress_health_check=[HealthCheck.too_slow],
    )
    @given(separable())
    def collect(problem):
        X, y, w_star = problem
        drawn.append((training_set(X, y), qvec(w_star)))

    collect()
    assert all(len(T) == 6 and len(w) == 3 for T, w in drawn), "keep to six rows of two features"
    met = [T for T, w_star in drawn if correctly_classified(T, w_star)]
    assert len(met) == len(drawn), f"w_star separates in only {len(met)} of {len(drawn)} draws"
    mixed = {T for T in met if len({label for _, label in T}) == 2}
    assert len(mixed) >= 25, f"only {len(mixed)} different draws have both classes: aim for 25"


def slip_through(impostor, EXPOSE_X, EXPOSE_Y):
    """Slip through the net"""
    T = training_set(EXPOSE_X, EXPOSE_Y)
    assert T, "give some rows"
    weights = impostor(1000, T, zero(len(T[0][0]) + 1))
    assert weights is not None, "on your data it returns None from fuel 1,000, which is sound"
    assert not correctly_classified(T, qvec(weights)), "on your data its weights do separate"
    report = check_learner(impostor)
    assert report, f"it was caught. {report}"
