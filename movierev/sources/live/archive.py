"""Fetched bytes under their checksums, and each pass's index of what it fetched."""

import hashlib
import json
import logging
import shutil
import time
from collections.abc import Iterable
from contextlib import ExitStack, suppress
from dataclasses import asdict, dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from movierev.errors import MovierevError
from movierev.working_folders import remove_abandoned, working_folder

_STARTED = "%Y%m%dT%H%M%S"

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Reply:
    """An archived reply. Its address and bytes hold no key."""

    url: str
    status: int
    sha256: str
    fetched_at: datetime
    headers: dict[str, str]
    path: Path

    @property
    def content(self) -> bytes:
        return self.path.read_bytes()

    def json(self) -> Any:
        return json.loads(self.content)


class Pass:
    """One pass over a source, however often it is resumed. Its name is its collection's."""

    def __init__(
        self, home: Path, source: str, *, fresh: bool = False, offline: bool = False
    ) -> None:
        self._folder = archive_folder(home) / source
        earlier = sorted(self._folder.glob("passes/*T*"))
        if offline and not earlier:
            raise MovierevError(
                f"Nothing from {source} is archived in {home}. Run without --offline."
            )
        self.started_at = datetime.now(UTC).replace(tzinfo=None, microsecond=0)
        if earlier and not fresh:
            self.started_at = datetime.strptime(earlier[-1].name, _STARTED)
            log.info(
                "Continuing the %s pass of %s; --refresh starts anew.",
                source,
                self.started_at.date(),
            )
        self._index = self._folder / "passes" / self.started_at.strftime(_STARTED)
        self.collection = f"{source}-{self._index.name}"
        self._held = ExitStack()
        self._aside: Path | None = None

    def close(self) -> None:
        """Give up the working folder. A later write takes a new one."""
        self._held.close()
        self._aside = None

    def find(self, url: str, *, unsettled_too: bool) -> Reply | None:
        """The archived reply to `url`. An unsettled one was unreadable, or worth asking again."""
        try:
            entry = json.loads(self._entry(url).read_bytes())
            settled, path = entry.pop("settled"), self._folder / entry["sha256"]
            with path.open("rb") as content:
                intact = hashlib.file_digest(content, "sha256").hexdigest() == entry["sha256"]
        except (FileNotFoundError, ValueError):
            return None
        if not intact or not (settled or unsettled_too):
            return None
        return Reply(
            **entry | {"fetched_at": datetime.fromisoformat(entry["fetched_at"]), "path": path}
        )

    def addresses(self, *, unsettled_too: bool) -> list[str]:
        """What this pass has asked for, and has a reply to."""
        found = []
        for file in self._index.glob("*.json"):
            with suppress(ValueError):
                entry = json.loads(file.read_bytes())
                if entry["settled"] or unsettled_too:
                    found.append(entry["url"])
        return sorted(found)

    def ages(self) -> list[float]:
        """The seconds since each reply of any pass over the source."""
        files = self._folder.glob("passes/*/*.json")
        return [max(0.0, time.time() - file.stat().st_mtime) for file in files]

    def keep(
        self, url: str, status: int, headers: dict[str, str], chunks: Iterable[bytes]
    ) -> Reply:
        sha256 = self._write(chunks)
        now = datetime.now(UTC).replace(tzinfo=None, microsecond=0)
        return Reply(url, status, sha256, now, headers, self._folder / sha256)

    def index(self, reply: Reply, *, settled: bool) -> None:
        entry = {name: value for name, value in asdict(reply).items() if name != "path"}
        self._index.mkdir(parents=True, exist_ok=True)
        self._write(
            [json.dumps(entry | {"settled": settled}, default=str).encode()], self._entry(reply.url)
        )

    def _entry(self, url: str) -> Path:
        return self._index / f"{hashlib.sha256(url.encode()).hexdigest()[:32]}.json"

    def _write(self, chunks: Iterable[bytes], path: Path | None = None) -> str:
        """Write aside and then move, to `path` or to the checksum, which is returned."""
        self._folder.mkdir(parents=True, exist_ok=True)
        digest = hashlib.sha256()
        # Claiming a folder costs more than writing a reply, so one serves them all.
        self._aside = self._aside or self._held.enter_context(working_folder(self._folder.parent))
        unfinished = self._aside / "bytes"
        with unfinished.open("wb") as file:
            for chunk in chunks:
                digest.update(chunk)
                file.write(chunk)
        unfinished.replace(path or self._folder / digest.hexdigest())
        return digest.hexdigest()


def archive_folder(home: Path) -> Path:
    return home / "raw" / "archive"


def archived_folders(home: Path, source: str) -> list[Path]:
    return [path for path in archive_folder(home).glob("*") if path.name.split("-")[0] == source]


def erase(home: Path, source: str) -> None:
    """Delete all that was fetched from a source."""
    remove_abandoned(archive_folder(home))
    for folder in archived_folders(home, source):
        shutil.rmtree(folder)
