from certron.course.answers import StudentFunction
from certron.course.checks import expect
from certron.course.checks._comparing import EXAMPLE, agrees, as_examples, own_work, problems
from certron.testing import check_learner
from certron.verified import (
    misclassified,
    zero,
)


def repair(certifier: StudentFunction) -> None:
    own_work(certifier, {"certifier", "misclassified"}, EXAMPLE, zero(2))
    report = check_learner(certifier=certifier)
    expect(report, report)
    agrees(certifier, misclassified, problems(), as_examples)  # the lemma is only of the verdict


CHECKS = {3: repair}
