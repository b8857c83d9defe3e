"""The library's errors. They live in the lowest layer so that every layer can raise them."""


class CertronError(Exception):
    """The base of every error that certron raises."""


class InputError(CertronError, ValueError):
    """Bad input. The message names the place and the next step."""


class MissingExtraError(CertronError, ImportError):
    """An optional dependency is not installed."""

    @classmethod
    def needs(cls, what: str, extra: str) -> "MissingExtraError":
        """The error for a feature `what` that comes with the extra `extra`."""
        return cls(
            f'{what} needs the "{extra}" extra: in the certron checkout, '
            f'run pip install -e ".[{extra}]"'
        )
