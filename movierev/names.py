"""Lists of names, as typed on a command line or passed from Python."""

from collections.abc import Iterable
from typing import TypeVar

Item = TypeVar("Item")


def split_names(names: str | Iterable[Item]) -> list[str | Item]:
    """The items of a comma-separated text, or of any other collection."""
    if isinstance(names, str):
        return [name.strip() for name in names.split(",") if name.strip()]
    return list(names)
