"""Folders for unfinished work. One that a killed run leaves behind goes with the next run."""

import os
import re
import secrets
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

_PREFIX = ".movierev-work-"
# No user gives a file such a name, so nothing of theirs is taken for a leftover.
_NAME = re.compile(rf"({re.escape(_PREFIX)}[0-9a-f]{{32}})(\.lock)?")


@contextmanager
def working_folder(parent: Path | None = None) -> Iterator[Path]:
    """A private folder in `parent`, or among the temporary files, until the block ends."""
    parent = parent or Path(tempfile.gettempdir())
    parent.mkdir(parents=True, exist_ok=True)
    remove_abandoned(parent)
    folder = parent / f"{_PREFIX}{secrets.token_hex(16)}"
    with _claimed(folder, wait=True):
        folder.mkdir(mode=0o700)
        yield folder


def remove_abandoned(parent: Path) -> None:
    """Delete the working folders in `parent` whose runs have died."""
    found = (_NAME.fullmatch(path.name) for path in parent.glob(f"{_PREFIX}*"))
    for name in {match[1] for match in found if match}:
        # The claim fails where the run is alive, or the folder is another user's.
        with suppress(OSError), _claimed(parent / name, wait=False):
            pass


def move_unless_present(finished: Path, target: Path) -> bool:
    """Put a finished file in its place, if that is free. Says whether it was."""
    try:
        # Unlike a rename, a link fails where someone has just made the target.
        os.link(finished, target)
    except OSError:
        if os.path.lexists(target):
            return False
        finished.rename(target)  # Some file systems have no links.
    return True


@contextmanager
def _claimed(folder: Path, *, wait: bool) -> Iterator[None]:
    """Hold the folder's lock, which the system frees however a run ends, and then delete both."""
    # `sql` and `status` look for leftovers too, and seldom find one to pay this import for.
    from filelock import FileLock

    lock = folder.with_name(f"{folder.name}.lock")
    with FileLock(lock, timeout=-1 if wait else 0):
        try:
            yield
        finally:
            shutil.rmtree(folder, ignore_errors=True)
            # Windows keeps an open file, and there filelock deletes it.
            with suppress(OSError):
                lock.unlink()
