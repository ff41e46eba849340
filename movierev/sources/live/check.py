"""Ask each live source about one well-known film, and store nothing."""

import logging
import platform
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import UTC, datetime
from enum import StrEnum
from importlib import import_module
from importlib.metadata import version

from movierev.errors import MovierevError
from movierev.progress import Progress, silent
from movierev.sources.catalog import LIVE_SOURCES, is_set, lacking, live_names
from movierev.sources.live.client import throwaway_client
from movierev.sources.live.failures import PassingError, RefusedError, ServiceError, ShapeError
from movierev.sources.live.job import Job
from movierev.sources.records import FACTS, Film

CHECKED = ("source", "status", "detail")
FILM = Film("tt1375666", "Inception", 2010)

_PAST_DAY = datetime(2011, 7, 31)


class Status(StrEnum):
    WORKS = "works"
    BLOCKED = "blocked"
    CHANGED = "changed"
    UNREACHABLE = "unreachable"
    FAILED = "failed"
    SKIPPED = "skipped"


_STATUS_OF: dict[type, Status] = {
    RefusedError: Status.BLOCKED,
    ShapeError: Status.CHANGED,
    PassingError: Status.UNREACHABLE,
}


@dataclass
class _OneFilm:
    unfinished: set[int] = field(default_factory=set)
    may_change: bool = False

    def top(self) -> list[Film]:
        return [FILM]

    candidates = all = top

    def having(self, variable: str) -> set[Film]:
        return set()

    def facebook_pages(self) -> dict[Film, str]:
        return {}


def checks(names: Iterable[str], progress: Progress = silent) -> list[tuple[str, str, str]]:
    """A row of `CHECKED` for each source, in words that are safe to publish."""
    names, rows = live_names(names) or list(LIVE_SOURCES), []
    # The sources' notes may quote a service, and would be pasted with the rest.
    notes = logging.getLogger(__package__)
    level = notes.level
    notes.setLevel(logging.ERROR)
    try:
        for done, name in enumerate(names):
            progress("Asking the sources", done, len(names))
            status, detail = _outcome(name)
            rows.append((name, status.value, detail))
    finally:
        notes.setLevel(level)
    return rows


def setup() -> str:
    """What a reader of the report needs to know of this machine."""
    settings = ", ".join(
        f"{name} is {'set' if is_set(name) else 'not set'}"
        for name in ("MOVIEREV_CONTACT", "MOVIEREV_MIRROR")
    )
    return (
        f"movierev {version('movierev')}, Python {platform.python_version()}, "
        f"{platform.system()}, {datetime.now(UTC):%Y-%m-%d}.\n{settings}."
    )


def _outcome(name: str) -> tuple[Status, str]:
    if lacks := lacking(name):
        return Status.SKIPPED, lacks
    try:
        return Status.WORKS, _ask(name)
    except ServiceError as error:
        return _STATUS_OF.get(type(error), Status.FAILED), error.public
    except (MovierevError, OSError) as error:
        return Status.FAILED, (
            f"{type(error).__name__}. `movierev ingest --source {name}` gives the whole message, "
            "which may hold personal details."
        )


def _ask(name: str) -> str:
    """Run the source's own `check` if it has one, or else its `collect` on the one film."""
    module = import_module(f"{__package__}.{name}")
    with throwaway_client(attempts=2) as client:
        job = Job(client, (), 1, 1, _PAST_DAY, _OneFilm(), silent, stops_at_failure=True)
        if hasattr(module, "check"):
            return str(module.check(job))
        module.collect(job)
    records = [
        record
        for document in job.documents
        if document.source == name
        for record in document.records
        if record.variable not in FACTS
    ]
    given = {record.variable for record in records if not record.problem}
    missing = set(LIVE_SOURCES[name].sure_to_give) - given
    if given and not missing:
        return f"For {FILM.title} it gave {', '.join(sorted(given))}."
    gap = f"For {FILM.title} it gave no {', '.join(sorted(missing)) or 'value'}"
    if not given and (problems := [record.problem for record in records]):
        raise ServiceError(f"{gap}: {problems[0]}.")
    raise ShapeError(f"{gap}.")
