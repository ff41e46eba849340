"""Rows of the stored tables, on their way into or out of a warehouse."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import UTC, datetime

import pandas as pd
from duckdb import DuckDBPyConnection

from movierev.sources.record_columns import RecordColumns, compact, repeated, stacked
from movierev.sources.records import Extract, Film, OwnColumn, Record
from movierev.store.typed_frames import append, typed

STORED_TABLES = ("records", "origins", "decisions", "own_variables")
FILE_KEY = ["collection", "raw_sha256"]
"""The columns that tell which file a record came from."""


@dataclass(frozen=True)
class StoredRows:
    records: pd.DataFrame
    origins: pd.DataFrame
    decisions: pd.DataFrame
    own_variables: pd.DataFrame = field(
        default_factory=lambda: typed(pd.DataFrame(), "own_variables")
    )

    @classmethod
    def from_documents(
        cls, documents: Iterable[Extract] = (), decisions: Iterable[dict[str, object]] = ()
    ) -> "StoredRows":
        records, tables, origins, own = [], [], [], []
        for document in documents:
            collection, checksum = document.collection, document.raw_sha256
            origins.append((collection, checksum, document.location))
            own += [(collection, *column) for column in document.own_columns]
            if isinstance(document.records, RecordColumns):
                tables.append(_with_provenance(document.records.frame, document))
                continue
            provenance = (document.source, collection, checksum, document.parser_version)
            records += [
                (*provenance, *film, *content, observed_at or document.observed_at)
                for film, *content, observed_at in document.records
            ]
        provenance_columns = ["source", "collection", "raw_sha256", "parser_version"]
        columns = [*provenance_columns, *Film._fields, *Record._fields[1:]]
        return cls(
            stacked([typed(pd.DataFrame(records, columns=columns), "records"), *tables]),
            typed(
                pd.DataFrame(origins, columns=["collection", "raw_sha256", "location"]), "origins"
            ),
            typed(pd.DataFrame(list(decisions)), "decisions"),
            typed(pd.DataFrame(own, columns=["collection", *OwnColumn._fields]), "own_variables"),
        )

    @classmethod
    def read(cls, connection: DuckDBPyConnection) -> "StoredRows":
        """All that a warehouse stores, totally ordered."""
        return cls(*(_ordered(connection, table) for table in STORED_TABLES))

    @classmethod
    def joined(cls, several: Iterable["StoredRows"]) -> "StoredRows":
        parts = list(several) or [cls.from_documents()]
        return cls(*(stacked([getattr(part, table) for part in parts]) for table in STORED_TABLES))

    def insert(self, connection: DuckDBPyConnection) -> dict[str, int]:
        """Add the rows that the warehouse lacks, and count them by table.

        No record may come twice, which `validate` sees to.
        """
        held = connection.execute("SELECT DISTINCT collection FROM records").df()["collection"]
        all_new = () if self.records["collection"].isin(held).any() else ("records",)
        added = {
            table: append(connection, table, getattr(self, table), only_new=table not in all_new)
            for table in STORED_TABLES
        }
        connection.execute(
            "INSERT INTO arrivals SELECT DISTINCT collection, raw_sha256, ?::TIMESTAMP "
            "FROM origins ANTI JOIN arrivals USING (collection, raw_sha256)",
            [datetime.now(UTC).replace(tzinfo=None)],
        )
        return added

    def without_sources(self, sources: Iterable[str]) -> "StoredRows":
        dropped = self.records["source"].isin(list(sources))
        collections = self.records.loc[dropped, "collection"].unique()
        return StoredRows(
            self.records[~dropped],
            self.origins[~self.origins["collection"].isin(collections)],
            self.decisions[~self.decisions["collection"].isin(collections)],
            self.own_variables[~self.own_variables["collection"].isin(collections)],
        )


def _ordered(connection: DuckDBPyConnection, table: str) -> pd.DataFrame:
    """Piece by piece, since DuckDB makes a new object for each cell of text."""
    result = connection.execute(f"FROM {table} ORDER BY ALL")
    pieces = [typed(pd.DataFrame(), table)]
    while len(piece := typed(result.fetch_df_chunk(50), table)):
        pieces.append(compact(piece).astype(piece.dtypes))
    return stacked(pieces)


def _with_provenance(records: pd.DataFrame, document: Extract) -> pd.DataFrame:
    names = ("source", "collection", "raw_sha256")
    records = records.assign(**{n: repeated(getattr(document, n), len(records)) for n in names})
    if document.observed_at:
        records = records.fillna({"observed_at": document.observed_at})
    return typed(records.assign(parser_version=document.parser_version), "records")
