"""Learners beyond the paper's, the dual perceptron, and the decision procedure."""
