"""The perceptrons for a curved boundary, and for many classes at once."""

from dataclasses import dataclass

from certron._design.dataset import Dataset
from certron._design.spec import Spec
from certron._support import public, require_count, show
from certron.certificates.certificate import Certificate
from certron.estimators._separable import Separating
from certron.training import Kernel
from certron.training.deciding import kernel_or_witness, multiclass_or_witness


def _warning(article: str, fact: str, status: str) -> str:
    if status == "inseparable":
        return f"No {fact}, so the model makes training errors. witness_ shows why."
    remedy = "Raise that, or scale the columns."
    return f"{article} {fact}, but the perceptron had not converged within `epochs`. {remedy}"


@public("certron.estimators")
@dataclass(kw_only=True, eq=False, repr=False)
class KernelPerceptron(Separating):
    """The perceptron on the kernel (1 + x·x')^degree, for at most `epochs` epochs."""

    degree: int = 2
    epochs: int = 1000

    def _solve(self, data: Dataset) -> Certificate:
        epochs = require_count("epochs", self.epochs)
        return kernel_or_witness(data, Kernel(degree=self.degree), epochs).certificate

    def _advice(self, spec: Spec, status: str) -> str:
        fact = f"polynomial of degree {self.degree} separates class {show(spec.positive)}"
        return _warning("A", fact, status)


@public("certron.estimators")
@dataclass(kw_only=True, eq=False, repr=False)
class MulticlassPerceptron(Separating):
    """One perceptron for all the classes, for at most `epochs` epochs. The highest score wins."""

    _is_one_model = True

    epochs: int = 1000
    fit_intercept: bool = True

    def _solve(self, data: Dataset) -> Certificate:
        epochs = require_count("epochs", self.epochs)
        return multiclass_or_witness(data, bool(self.fit_intercept), epochs).certificate

    def _advice(self, spec: Spec, status: str) -> str:
        scores = "linear scores" + " through the origin" * (not self.fit_intercept)
        return _warning("Some", f"{scores} separate the classes", status)
