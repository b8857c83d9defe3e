"""Have Coq itself check a saved separator or witness against its data."""

from collections.abc import Iterator
from typing import NamedTuple

from certron._design.rows import DenseRows
from certron._kernel.claims import Errors, Inseparable, MarginBounds, SeparatedRows, Separates
from certron._kernel.models import Linear
from certron.certificates.certificate import Certificate
from certron.prover.coq import CoqRejected
from certron.prover.translator.kinds import BOOL, INT, MPQ, product, sequence
from certron.verified.errors import InputError
from proofs.coq.build import Build
from proofs.coq.literals import literal

VECTOR = sequence(MPQ)
EXAMPLES = sequence(product(VECTOR, BOOL))
CHUNK = 100  # rows in one definition: Coq's parser recurses along a list


class Question(NamedTuple):
    words: str
    statement: str
    predicate: str
    theorem: str  # from the predicate to the statement


def questions(certificate: Certificate, rows: DenseRows) -> list[Question]:
    """The certificate's separator and witnesses, as statements about the Coq constant `rows`."""
    found, count = [], f"{len(rows):,} rows"
    if isinstance(certificate.model, Linear) and _claims_separation(certificate):
        w = literal(certificate.model.weights, VECTOR)
        statement, predicate = f"separator rows {w}", f"py_separates oracle {w}"
        found.append(
            Question(f"the weights separate all {count}", statement, predicate, "separates_sound")
        )
    for claim in certificate.claims:
        if isinstance(claim, Inseparable):
            witness = literal(tuple(claim.witness.items()), sequence(product(INT, MPQ)))
            predicate = f"py_inseparable oracle {witness}"
            words = f"no weights separate the {count}"
            statement = "forall K, inseparable K rows"
            found.append(Question(words, statement, predicate, "inseparable_sound"))
    if not found:
        raise InputError(
            "the certificate holds no separator and no witness: "
            "use `certron check --reference` for its claims"
        )
    return found


def _claims_separation(certificate: Certificate) -> bool:
    return any(
        isinstance(claim, Separates | MarginBounds)
        or claim == Errors(())
        or (isinstance(claim, SeparatedRows) and len(claim.rows) == certificate.rows)
        for claim in certificate.claims
    )


def holds(build: Build, question: Question, rows: DenseRows) -> bool:
    """Whether the predicate evaluates to true, in which case Coq has accepted the statement."""
    proof = [
        f"Definition width := {literal(rows.width, INT)}.",
        "Definition oracle := plain_oracle rows width no_hint.",
        "Lemma is_faithful : faithful oracle rows width.",
        "Proof. apply checked_oracle_faithful. vm_cast_no_check (eq_refl true). Qed.",
        f"Lemma evaluated : {question.predicate} = true.",
        "Proof. vm_cast_no_check (eq_refl true). Qed.",  # the kernel evaluates it at Qed
        f"Theorem claim : {question.statement}.",
        f"Proof. exact ({question.theorem} _ _ _ _ is_faithful evaluated). Qed.",
    ]
    script = ["From Certron Require Import Separability.", *_data(rows), *proof]
    try:
        build.require_closed("\n".join(script), ["claim"])
    except CoqRejected as failure:
        if "Stack overflow" in str(failure) or "Out of memory" in str(failure):
            raise InputError(
                "the numbers are too long or too many for Coq: use `certron check --reference`"
            ) from None
        if failure.theorem != "evaluated" or '"true = true"' not in str(failure):
            raise
        return False
    return True


def _data(rows: DenseRows) -> Iterator[str]:
    """Features and labels as they were read. Coq forms the rows z from them."""
    starts = range(0, len(rows), CHUNK)
    for start in starts:
        chunk = range(start, min(start + CHUNK, len(rows)))
        examples = tuple((rows.matrix.row(i), bool(rows.positive[i])) for i in chunk)
        yield f"Definition from_{start} : list example := {literal(examples, EXAMPLES)}."
    chunks = "; ".join(f"from_{start}" for start in starts)
    yield f"Definition rows := signed_rows {literal(rows.intercept, BOOL)} (concat [{chunks}])."
