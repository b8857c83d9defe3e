"""Chapter 6: theorems under Hypothesis."""

from hypothesis import strategies as st

from certron.verified import correctly_classified, misclassified, sum_class


# 6.1  This learner has one fault. Run the check, paste the counterexample, and repair it.
def perceptron(E, T, w):
    for _ in range(E):
        if correctly_classified(T, w):
            return w
        T = misclassified(T, w)
        w = sum_class(w, T[:1])
    return None


# 6.2  Random labels are seldom separable. Make every draw meet the premise.
@st.composite
def separable(draw):
    """Six rows of two features, their labels, and weights that separate them."""
    X = draw(st.lists(st.tuples(st.integers(-9, 9), st.integers(-9, 9)), min_size=6, max_size=6))
    y = [draw(st.booleans()) for _ in X]
    w_star = draw(st.tuples(st.integers(-9, 9), st.integers(-9, 9), st.integers(-9, 9)))
    return X, y, w_star


# 6.3  A learner that passes check_learner, and rows and labels on which it is unsound from zero.
def impostor(E, T, w):
    raise NotImplementedError


EXPOSE_X = ...
EXPOSE_Y = ...
