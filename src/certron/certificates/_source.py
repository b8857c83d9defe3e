"""Reading a file again, the way a certificate remembers."""

from os import PathLike
from typing import Unpack

from certron.certificates._certificate import Certificate
from certron.data._again import load_again
from certron.data._dataset import Dataset
from certron.data._options import Options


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
    return load_again(
        path,
        subject.reading,
        label=subject.label if label is None else label,
        positive=subject.positive if positive is None else positive,
        **options,
    )
