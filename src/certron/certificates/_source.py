"""Reading a file again, the way a certificate remembers."""

from os import PathLike
from typing import Unpack

from certron.certificates._certificate import Certificate
from certron.data._again import load_again
from certron.data._dataset import Dataset
from certron.data._messages import plural, show
from certron.data._options import Options
from certron.verified.errors import InputError


def load_for(
    certificate: Certificate,
    path: str | PathLike[str],
    *,
    label: str | None = None,
    positive: object = None,
    **options: Unpack[Options],
) -> Dataset:
    """The labelled data at `path`. Whatever is not given is as the certificate says."""
    subject = certificate.subject
    try:
        return load_again(
            path,
            subject.reading,
            label=subject.label if label is None else label,
            positive=subject.positive if positive is None else positive,
            **options,
        )
    except InputError as error:
        about = f"{plural(subject.rows, 'row')} labelled in {show(subject.label)}"
        classes = f"{show(subject.positive)} against {show(subject.negative)}"
        raise InputError(f"{error}. The certificate is about {about}, {classes}") from None
