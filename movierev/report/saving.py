"""Save files without loss: only movierev's own unedited file of the same kind is replaced."""

import glob
import logging
import os
from collections.abc import Container, Mapping
from dataclasses import dataclass
from pathlib import Path

from movierev.errors import MovierevError
from movierev.report.file_marks import kind_of_unmarked_page, mark_of

# Nothing that movierev writes comes near this, so a larger file need not be read.
_LARGEST = 2**29

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Target:
    """A file to be written.

    Attributes:
        form: The format's usual suffix.
        option: The option that named the file or its folder.
        replaces: The kinds of file whose place it may take.
    """

    path: Path
    form: str
    option: str
    replaces: Container[str] = ()

    def check(self) -> None:
        """Refuse a place that cannot be written, or where something would be lost."""
        if not (content := self.present_content()):
            return
        mark = mark_of(content, self.form)
        kind = mark.kind if mark else kind_of_unmarked_page(content)
        if kind is None:
            raise self.refusal("has no mark of being movierev's own")
        if kind not in self.replaces:
            raise self.refusal(_described(kind, self.option))
        if mark and mark.edited:
            raise self.refusal("was edited after movierev wrote it")

    def present_content(self) -> bytes:
        """What is there now, if this is a place where a file can be written."""
        try:
            nearest = next(folder for folder in self.path.absolute().parents if folder.exists())
            if not nearest.is_dir() or not os.access(nearest, os.W_OK):
                raise MovierevError(
                    f"{self.option} cannot be written: {nearest} is read-only or not a folder."
                )
            if not self.path.exists():
                return b""
            if self.path.is_dir():
                raise MovierevError(
                    f"{self.option} needs {self.path} for a file, but it is a folder."
                )
            if not self.path.is_file() or self.path.stat().st_size > _LARGEST:
                raise self.refusal("is not a file that movierev wrote")
            return self.path.read_bytes()
        except StopIteration:
            raise MovierevError(f"{self.option} cannot be written to {self.path}.") from None
        except OSError as error:
            raise MovierevError(f"Could not read {self.path}: {error.strerror}.") from error

    def refusal(self, reason: str) -> MovierevError:
        return MovierevError(
            f"{self.path} exists and {reason}, so nothing was written. Give {self.option} another "
            "name, or move or delete that file."
        )


def save(files: Mapping[Path, bytes]) -> None:
    """Write files whose targets were checked. All are written aside before any is moved in."""
    places = {path.resolve(): content for path, content in files.items()}
    asides = {path: path.with_name(f".{path.name}.movierev-{os.getpid()}") for path in places}
    try:
        for path, aside in asides.items():
            path.parent.mkdir(parents=True, exist_ok=True)
            for left_by_a_kill in path.parent.glob(f".{glob.escape(path.name)}.movierev-[0-9]*"):
                left_by_a_kill.unlink(missing_ok=True)
            aside.write_bytes(places[path])
        for path, aside in asides.items():
            _keep_unmarked_page(path)
            aside.replace(path)
    except OSError as error:
        raise MovierevError(f"Could not write {path}: {error.strerror}.") from error
    finally:
        for aside in filter(os.path.exists, asides.values()):
            aside.unlink()


def _keep_unmarked_page(path: Path) -> None:
    """A page of 0.1.0 has no checksum to show that nobody edited it, so it is kept."""
    if path.exists() and kind_of_unmarked_page(path.read_bytes()):
        kept = path
        while kept.exists():
            kept = kept.with_stem(f"{kept.stem}.old")
        path.rename(kept)
        log.info("The earlier %s is kept as %s.", path.name, kept.name)


def _described(kind: str, option: str) -> str:
    family, _, which = kind.partition(":")
    if family == "report":
        return f"was written by `movierev {which.replace('evaluate', 'report')}`"
    if option == "--html":
        return "is the page of another study or product, or has participants that this one lacks"
    return "is a study's page for participants"
