"""Whatever the translator accepts of random programs means in Coq what it does in Python."""

import random
from contextlib import suppress

import pytest
from hypothesis import settings

from certron.prover.translator.kinds import Refusal
from tests.prover.comparing import differences, false_proofs, outcomes, translated
from tests.prover.programs import CAUTIOUS, program

pytestmark = pytest.mark.filterwarnings("ignore::SyntaxWarning")

BATCH = 150  # programs in one run of Coq
DEEP = not settings().derandomize
SEEDS = [random.randrange(2**32) for _ in range(60)] if DEEP else [0, 1, 2]


def accepted(folder, rng, wanted):
    found = []
    for number in range(10 * wanted):
        with suppress(Refusal):
            found.append(translated(folder, program(rng), f"program_{number}"))
        if len(found) == wanted:
            return found
    raise AssertionError("nearly all the programs are refused")


def compare(theories, folder, seed):
    rng = random.Random(seed)
    found = outcomes(theories, accepted(folder, rng, BATCH), rng, 8)

    def source(outcome):
        return (folder / f"{outcome.function.partition('.')[0]}.py").read_text()

    plain = [each for each in found if not CAUTIOUS.search(source(each))]
    return found, [(each, source(each)) for each in false_proofs(found) + differences(plain)]


def test_a_program_is_translated_or_refused(tmp_path):
    assert len(accepted(tmp_path, random.Random(0), 20)) == 20


@pytest.mark.slow
@pytest.mark.parametrize("batch", range(len(SEEDS)))
def test_python_and_coq_agree_on_values_and_on_raising(theories, tmp_path, batch):
    found, faults = compare(theories, tmp_path, SEEDS[batch])
    assert not faults, f"seed {SEEDS[batch]}: {faults[0][0]}\n{faults[0][1]}"
    assert 0.2 < sum(each.safe for each in found) / len(found) < 0.9
