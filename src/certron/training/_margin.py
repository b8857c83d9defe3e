"""The settings of the perceptron with a margin."""

from dataclasses import dataclass

from certron._support import InputError, public, rational


@public("certron.training")
@dataclass(frozen=True, kw_only=True)
class Margin:
    """Settings for the perceptron that updates on a row until it scores above `threshold`.

    That is any number from 0 up, and is read exactly. At 0 this is the plain perceptron.
    """

    threshold: object = 1

    def __post_init__(self) -> None:
        try:
            is_negative = rational(self.threshold) < 0
        except InputError as error:
            raise InputError(f"threshold: {error}") from None
        if is_negative:
            raise InputError(f"threshold is {self.threshold}: give a number from 0 up")
