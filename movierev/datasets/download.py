"""A data set's file: downloaded once, and checked at every use."""

import logging
import os
from pathlib import Path

import pooch

from movierev.datasets.catalog import HOST, Dataset
from movierev.errors import MovierevError

log = logging.getLogger(__name__)


def file_content(dataset: Dataset) -> bytes:
    # The files are the same for every home, so they lie outside any.
    folder = Path(os.environ.get("MOVIEREV_CACHE") or pooch.os_cache("movierev")).expanduser()
    file = folder.absolute() / Path(dataset.path).name
    mirror = os.environ.get("MOVIEREV_MIRROR", "").strip().rstrip("/")
    address = f"{mirror}/{HOST}/{dataset.path}" if mirror else dataset.address
    differs = ""
    pooch.get_logger().setLevel(logging.WARNING)
    try:
        if not file.exists():
            log.info("Downloading %s to %s. Terms: %s.", dataset.name, file, dataset.terms)
        elif pooch.file_hash(str(file)) == dataset.sha256:
            return file.read_bytes()
        else:
            differs = f"{file} has the wrong SHA-256. "
        return Path(pooch.retrieve(address, dataset.sha256, file.name, file.parent)).read_bytes()
    except OSError as error:
        status = getattr(getattr(error, "response", None), "status_code", None)
        cause = error.strerror or (f"status {status}" if status else type(error).__name__)
        problem = f"Could not download {dataset.name} ({cause})"
    except ValueError:
        problem = f"The download of {dataset.name} has the wrong SHA-256, and was not kept"
    raise MovierevError(
        f"{differs}{problem}.{' Check MOVIEREV_MIRROR.' if mirror else ''} Get a copy of "
        f"{dataset.address} and put it at {file}, or in a folder that MOVIEREV_CACHE names. "
        f"Its SHA-256 must be {dataset.sha256}."
    )
