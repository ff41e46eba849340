"""Read local files, each as what its content shows it to be."""

import hashlib
import logging
import re
from collections.abc import Sequence
from pathlib import Path

from movierev import limits
from movierev.errors import MovierevError
from movierev.loading.haul import Haul, Request
from movierev.sources.imdb_datasets import DatasetFile, dataset_kind, read_datasets
from movierev.sources.records import Document
from movierev.store.package import DESCRIPTOR
from movierev.store.snapshots import read_snapshot
from movierev.tabular.files import read_limited

_PAGE_SUFFIXES = (".html", ".htm")
_TABLE_SUFFIXES = (".csv", ".tsv", ".xlsx", ".xls", ".ods", ".parquet", ".json", ".jsonl", ".gz")

log = logging.getLogger(__name__)


def read_paths(paths: Sequence[Path], request: Request, haul: Haul) -> None:
    files: list[Path] = []
    for path in paths:
        with haul.attempt(path):
            folder = path.parent if path.name == DESCRIPTOR else path
            if (folder / DESCRIPTOR).exists() or (folder / "origins.csv").exists():
                haul.snapshots.append(read_snapshot(folder))
            else:
                files += _files_in(path) if path.is_dir() else [path]

    kinds = {file: dataset_kind(file) if file.is_file() else None for file in files}
    for done, (file, kind) in enumerate(kinds.items()):
        if len(kinds) > 1:
            request.progress("Reading files", done, len(kinds))
        with haul.attempt(file):
            if kind is None:
                haul.documents.append(_document(file, request))
            elif kind == "basics" or _partner(file, "basics", kinds) not in kinds:
                pair = {kind: file} | {
                    other: _partner(file, other, kinds) for other in {"basics", "ratings"} - {kind}
                }
                basics, ratings = (
                    DatasetFile(pair[name], pair[name].name, observed_at=request.as_of)
                    for name in ("basics", "ratings")
                )
                haul.documents += read_datasets(basics, ratings, request.years, request.candidates)


def _files_in(folder: Path) -> list[Path]:
    """Its saved pages and IMDb's files or, where it has neither, its tables."""
    found = []
    for file in sorted(folder.rglob("*")):
        parts = file.relative_to(folder).parts
        # Browsers save a page's frames and adverts in NAME_files.
        aside = any(part.startswith((".", "~$")) or part.endswith("_files") for part in parts)
        if file.is_file() and not aside:
            found.append(file)
    chosen = [file for file in found if file.suffix.lower() in _PAGE_SUFFIXES or dataset_kind(file)]
    chosen = chosen or [file for file in found if file.suffix.lower() in _TABLE_SUFFIXES]
    if not chosen:
        raise MovierevError("The folder holds no saved pages, tables or snapshot.")
    if passed_over := sorted(file.name for file in set(found) - set(chosen)):
        log.info(
            "%s: passed over %s. Name a file to load it.",
            folder,
            ", ".join(passed_over[:5]) + (" ..." if passed_over[5:] else ""),
        )
    return chosen


def _partner(file: Path, kind: str, kinds: dict[Path, str | None]) -> Path:
    """The other of IMDb's two files: the only one given, or the namesake beside this one."""
    given = [other for other, its_kind in kinds.items() if its_kind == kind]
    stem = re.sub("basics|ratings", kind, file.name).removesuffix(".gz")
    beside = [file.with_name(stem + suffix) for suffix in ("", ".gz")]
    for partner in (given if len(given) == 1 else []) + beside:
        if partner != file and partner.is_file():
            return partner
    raise MovierevError(f"IMDb's title.{kind}.tsv is needed too. Put it in the same folder.")


def _document(file: Path, request: Request) -> Document:
    is_named_page = file.suffix.lower() in _PAGE_SUFFIXES
    content = read_limited(file, limits.PAGE_BYTES if is_named_page else limits.TABLE_BYTES)
    if not is_named_page and not re.match(rb"(\xef\xbb\xbf)?\s*<[!?a-zA-Z]", content):
        from movierev.sources.tables import parse_table

        return parse_table(content, file.name, request.columns, request.as_of)

    from movierev.sources.pages import PARSER_VERSION, parse_page

    limits.require_at_most(len(content), limits.PAGE_BYTES, "bytes")
    page = parse_page(content)
    date = page.observed_at or request.as_of
    # Pages arrive one by one, so those of one year, or failing a date one layout, count as a pass.
    collection = f"{page.source}-{date.year if date else page.layout}"
    checksum = hashlib.sha256(content).hexdigest()
    return Document(
        page.source, collection, file.name, checksum, PARSER_VERSION, page.records, date
    )
