"""Read local files, each as what its content shows it to be."""

import email
import hashlib
import logging
import re
from collections.abc import Sequence
from pathlib import Path
from typing import cast

import pandas as pd

from movierev import limits
from movierev.datasets.catalog import Dataset, Kind, find_dataset
from movierev.errors import MovierevError
from movierev.loading.ingest_state import Gathered, IngestRequest
from movierev.loading.known_films import KnownFilms
from movierev.loading.own_variables import named_apart
from movierev.loading.partial_readings import without_partial_readings
from movierev.sources.records import Extract
from movierev.sources.tables.imdb_datasets import DatasetFile, dataset_kind, read_datasets
from movierev.store.snapshots.data_package import DESCRIPTOR, FILES
from movierev.store.snapshots.read import BUNDLED, read_snapshot
from movierev.store.warehouse import Warehouse
from movierev.tabular.files import TABLE_SUFFIXES, read_limited

_FRAME = "DataFrame"
_ORIGINS = "origins.csv"
_PAGE_SUFFIXES = (".html", ".htm", ".mhtml", ".mht")


log = logging.getLogger(__name__)


def read_paths(
    paths: Sequence[Path | pd.DataFrame],
    request: IngestRequest,
    warehouse: Warehouse,
    gathered: Gathered,
) -> None:
    files: list[Path] = []
    known = KnownFilms(warehouse)
    for path in paths:
        if isinstance(path, pd.DataFrame):
            with gathered.attempt(_FRAME):
                gathered.documents.append(_table(path, _FRAME, request, known))
            continue
        with gathered.attempt(path):
            if dataset := find_dataset(path, Kind.films):
                gathered.documents.append(_published(dataset, request, known))
                continue
            snapshots = _snapshots_in(path)
            for snapshot in snapshots:
                with gathered.attempt(snapshot):
                    rows = read_snapshot(snapshot)
                    if snapshot != BUNDLED:
                        rows = without_partial_readings(rows, warehouse)
                    gathered.snapshots.append(
                        named_apart(rows, request.add, warehouse, gathered.snapshots)
                    )
            if path.is_dir():
                files += _files_in(path, snapshots)
            elif not snapshots:
                files.append(path)

    kinds = {file: dataset_kind(file) if file.is_file() else None for file in files}
    for done, (file, kind) in enumerate(kinds.items()):
        if len(kinds) > 1:
            request.progress("Reading files", done, len(kinds))
        with gathered.attempt(file):
            if kind is None:
                gathered.documents.append(_document(file, request, known))
            elif kind == "basics" or _partner(file, "basics", kinds) not in kinds:
                pair = {kind: file} | {
                    other: _partner(file, other, kinds) for other in {"basics", "ratings"} - {kind}
                }
                basics, ratings = (
                    DatasetFile(pair[name], pair[name].name, observed_at=request.as_of)
                    for name in ("basics", "ratings")
                )
                gathered.documents += read_datasets(
                    basics, ratings, request.years, request.candidates
                )


def _snapshots_in(path: Path) -> list[Path]:
    """A snapshot is loaded whole, since its tables alone would lose their sources and terms."""
    if (path / DESCRIPTOR).exists() or (path / _ORIGINS).exists():
        return [path]
    if path.name == DESCRIPTOR:
        return [path.parent]
    folders = {file.parent for file in (path, *_visible_files(path)) if file.name in FILES}
    return sorted(f for f in folders if (f / DESCRIPTOR).exists() and (f / _ORIGINS).exists())


def _visible_files(folder: Path) -> list[Path]:
    found = []
    for file in sorted(folder.rglob("*")):
        parts = file.relative_to(folder).parts
        # Browsers save a page's frames and adverts in NAME_files.
        aside = any(part.startswith((".", "~$")) or part.endswith("_files") for part in parts)
        if file.is_file() and not aside:
            found.append(file)
    return found


def _files_in(folder: Path, snapshots: list[Path]) -> list[Path]:
    """Its saved pages and IMDb's files or, where it has neither, its tables."""
    found = [file for file in _visible_files(folder) if file.parent not in snapshots]
    chosen = [file for file in found if file.suffix.lower() in _PAGE_SUFFIXES or dataset_kind(file)]
    chosen = chosen or [file for file in found if file.suffix.lower() in TABLE_SUFFIXES]
    if not chosen and not snapshots:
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


def _published(dataset: Dataset, request: IngestRequest, known: KnownFilms) -> Extract:
    """Each is a source of its own name, which carries its terms."""
    from movierev.datasets.download import file_content
    from movierev.datasets.load import load_dataset

    # This one is read as its file is, so that a user who has that too holds it once.
    content = file_content(dataset) if dataset.name == "imdb5000" else load_dataset(dataset.name)
    return _table(content, dataset.name, request, known, source=dataset.name)


def _table(
    content: bytes | pd.DataFrame,
    name: str,
    request: IngestRequest,
    known: KnownFilms,
    source: str = "table",
) -> Extract:
    from movierev.sources.tables.film_table import parse_table

    return parse_table(
        content,
        name,
        request.columns,
        request.as_of,
        request.years,
        encoding=request.encoding,
        known=known.values_of,
        insist=request.insist,
        add=request.add,
        source=source,
    )


def _document(file: Path, request: IngestRequest, known: KnownFilms) -> Extract:
    is_named_page = file.suffix.lower() in _PAGE_SUFFIXES
    content = read_limited(file, limits.PAGE_BYTES if is_named_page else limits.TABLE_BYTES)
    if not is_named_page and not re.match(rb"(\xef\xbb\xbf)?\s*<[!?a-zA-Z]", content):
        return _table(content, file.name, request, known)

    from movierev.sources.pages.recognition import PARSER_VERSION, parse_page

    limits.require_at_most(len(content), limits.PAGE_BYTES, "bytes")
    page = parse_page(_unwrapped(content) if file.suffix.lower().startswith(".mht") else content)
    date = page.observed_at or request.as_of
    # Pages arrive one by one, so those of one year, or failing a date one layout, count as a pass.
    collection = f"{page.source}-{date.year if date else page.layout}"
    checksum = hashlib.sha256(content).hexdigest()
    return Extract(page.source, collection, file.name, checksum, PARSER_VERSION, page.records, date)


def _unwrapped(content: bytes) -> bytes:
    """The page in a browser's "single file", which is a MIME message."""
    parts = email.message_from_bytes(content).walk()
    page = next((part for part in parts if part.get_content_type() == "text/html"), None)
    if page is None:
        raise MovierevError('It holds no page. Save it again as "Webpage, HTML only".')
    return cast(bytes, page.get_payload(decode=True))
