"""Perceptron classes in the styles that courses teach. The last few have a fault each."""

import numpy as np


class ZeroOne:
    """Labels 0 and 1, a learning rate, and every epoch is run."""

    def __init__(self, learning_rate=0.01, n_iters=10):
        self.lr, self.n_iters = learning_rate, n_iters

    def fit(self, X, y):
        self.weights, self.bias = np.zeros(X.shape[1]), 0.0
        for _ in range(self.n_iters):
            for x, target in zip(X, y, strict=True):
                update = self.lr * (target - self.predict(x))
                self.weights += update * x
                self.bias += update

    def predict(self, X):
        return np.where(X @ self.weights + self.bias >= 0, 1, 0)


class Signs:
    """Labels -1 and 1, a random start, progress lines, and a flag."""

    def __init__(self, eta=0.1, max_epochs=5):
        self.eta, self.max_epochs = eta, max_epochs

    def fit(self, X, y):
        self.w, self.converged_ = np.random.rand(X.shape[1] + 1), False
        for epoch in range(self.max_epochs):
            print("epoch", epoch)
            before, errors = self.w.copy(), 0
            for x, label in zip(np.c_[np.ones(len(X)), X], y, strict=True):
                if label * (x @ self.w) <= 0:
                    self.update(x, label)
                    errors += 1
            if self.is_done(errors, before):
                self.converged_ = True
                break
        return self

    def update(self, x, label):
        self.w += self.eta * label * x

    def is_done(self, errors, before):
        return errors == 0

    def predict(self, X):
        return np.sign(np.c_[np.ones(len(X)), X] @ self.w)


class Lists:
    """No NumPy. The constructor wants the width, `fit` the epochs, and `predict` one row."""

    def __init__(self, n_inputs):
        self.w = [0] * (n_inputs + 1)

    def fit(self, rows, labels, epochs):
        for _ in range(epochs):
            for row, label in zip(rows, labels, strict=True):
                error = label - self.predict(row)
                self.w = [w + error * x for w, x in zip(self.w, [1] + row, strict=True)]  # noqa: RUF005

    def predict(self, row):
        return int(sum(w * x for w, x in zip(self.w, [1, *row], strict=True)) > 0)


class UntilClean(ZeroOne):
    """No limit on the epochs, so under the labels -1 and 1 it never returns."""

    def __init__(self):
        pass

    def fit(self, X, y):
        self.weights, self.bias = np.zeros(X.shape[1]), 0.0
        while len(wrong := np.flatnonzero(self.predict(X) != y)):
            sign = 1 if y[wrong[0]] == 1 else -1
            self.weights, self.bias = self.weights + sign * X[wrong[0]], self.bias + sign


class NoBias(Signs):
    def update(self, x, label):
        self.w[1:] += self.eta * label * x[1:]


class Hasty(Signs):
    def is_done(self, errors, before):
        return np.allclose(self.w, before)


class TenEpochs(ZeroOne):
    def __init__(self):
        super().__init__(1, 10)


class ForgetsToReturn(ZeroOne):
    def fit(self, X, y):
        pass

    def predict(self, X):
        pass


class BiasForEachFeature(ZeroOne):
    """It converges, as a perceptron whose leading 1 is longer would."""

    def fit(self, X, y):
        self.weights, self.bias = np.zeros(X.shape[1]), 0.0
        for _ in range(self.n_iters):
            for x, target in zip(X, y, strict=True):
                update = self.lr * (target - self.predict(x))
                for j, feature in enumerate(x):
                    self.weights[j] += update * feature
                    self.bias += update
