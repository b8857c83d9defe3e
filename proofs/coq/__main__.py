"""The command `python -m proofs.coq`."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from certron._design.dataset import Dataset
from certron._design.reading import as_input
from certron.certificates import load_certificate
from certron.certificates.checking import Accepted, check_input
from certron.certificates.codec import claim_name
from certron.certificates.issue import CheckFailed
from certron.cli.check import caveat, scope_lines
from certron.cli.terminal import say
from certron.prover.coq import INSTALL_HINT, SOURCE, BuildFailure, has_coq
from certron.prover.translator.kinds import Refusal
from certron.prover.translator.modules import translate
from certron.verified.errors import InputError
from proofs.coq.build import Build
from proofs.coq.check import holds, questions


class CannotRun(click.ClickException):
    exit_code = 2


@contextmanager
def _reported() -> Iterator[None]:
    try:
        yield
    except (Refusal, BuildFailure, CheckFailed) as failure:
        raise click.ClickException(str(failure)) from None
    except InputError as error:
        raise CannotRun(str(error)) from None


@contextmanager
def _build(source: Path) -> Iterator[Build]:
    translation = translate(source)
    if not has_coq():
        raise CannotRun(f"this command {INSTALL_HINT}")
    with TemporaryDirectory() as directory:
        yield Build(Path(directory), translation)


@click.group(invoke_without_command=True)
@click.option(
    "--source",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    default=SOURCE,
    help="An edited copy of src/certron/verified.",
)
@click.pass_context
def main(context: click.Context, source: Path) -> None:
    """Translate certron.verified to Coq, build every proof, and audit the result."""
    context.obj = source
    context.with_resource(_reported())
    if context.invoked_subcommand is None:
        start = time.perf_counter()
        with _build(source) as build:
            theorems = build.prove()
        print(
            f"Proved {len(theorems)} theorems about {len(build.translation.definitions)} Python "
            f"functions in {time.perf_counter() - start:.0f} s: every contract, with no axioms."
        )


@main.command()
@click.argument("name")
@click.pass_obj
def show(source: Path, name: str) -> None:
    """Print the translation of the function NAME."""
    definitions = translate(source).definitions
    if name not in definitions:
        raise CannotRun(f"{name!r} is not translated. Choose from: {', '.join(definitions)}")
    print(definitions[name], end="")


@main.command()
@click.argument("data")
@click.argument("file")
@click.pass_obj
def check(source: Path, data: str, file: str) -> None:
    """Have Coq check the separator or witness in the certificate FILE against DATA."""
    certificate = load_certificate(file)
    checked, loaded = check_input(as_input(data).in_memory(), certificate, Accepted(), False)
    if not isinstance(loaded, Dataset) or checked.not_plain or len(loaded) != certificate.rows:
        raise CheckFailed(checked.reason or "")
    rows = loaded.examples(certificate.spec.intercept)
    asked = questions(certificate, rows)
    with _build(source) as build:
        for question in asked:
            if not holds(build, question, rows):
                raise click.ClickException(
                    f"Coq rejects the claim that {question.words}: `certron check` tells where"
                )
    if not checked:
        raise click.ClickException(
            f"a claim that Coq was not asked about is false: {checked.reason}"
        )
    but = caveat(checked)
    say(*(f"Coq checked that {question.words}{but}." for question in asked))
    names = [claim_name(claim) for claim in certificate.claims]
    if others := [name for name in names if name not in ("separates", "inseparable")]:
        print(f"Not checked by Coq: {', '.join(others)}. `certron check` accepts that.")
    say(*scope_lines(checked))


if __name__ == "__main__":
    main(prog_name="python -m proofs.coq")
