"""What came only with a snapshot, so that it yields to the user's own and can be withdrawn.

Of two decisions on one subject the later always holds. Where another should, that one is appended
again, so a snapshot of this warehouse gives the same films without knowing who decided what.
"""

import hashlib
import shlex
from datetime import UTC, datetime
from typing import Any

import pandas as pd
from duckdb import DuckDBPyConnection

from movierev.store.stored_rows import StoredRows

_BUNDLED = "bundled"
_REPEATED = "repeated"

_MACROS = """
CREATE OR REPLACE TEMP TABLE heirs AS SELECT alias, imdb_id AS heir FROM film_aliases;
CREATE OR REPLACE TEMP MACRO file_item(file) AS file.collection || ' ' || file.raw_sha256;
CREATE OR REPLACE TEMP MACRO decision_item(d) AS md5(concat_ws(
    '|', epoch_us(d.decided_at), d.kind, d.undone, d.imdb_id, d.variable, d.title, d.year,
    d.collection, d.raw_sha256
));
CREATE OR REPLACE TEMP MACRO subject_of(d) AS
    (d.kind, d.collection, d.raw_sha256, title_key(d.title), d.year, d.variable,
    CASE d.kind WHEN 'correct' THEN
        coalesce((SELECT min(heir) FROM heirs WHERE alias = d.imdb_id), d.imdb_id)
    END)::VARCHAR;
CREATE OR REPLACE TEMP MACRO effect_of(d) AS
    if(NOT d.undone, (if(d.kind = 'match', d.imdb_id, ''), d.value, d.label)::VARCHAR, NULL);
"""

_LEND = """
INSERT INTO borrowed
SELECT $lender, item, (SELECT max(withdrawn_at) FROM borrowed WHERE lender = $lender)
FROM (
    SELECT file_item(o) AS item FROM lent_origins AS o WHERE $with_files
    UNION SELECT decision_item(d) FROM lent_decisions AS d
    EXCEPT (
        SELECT file_item(o) FROM origins AS o UNION SELECT decision_item(d) FROM decisions AS d
        EXCEPT SELECT item FROM borrowed
    )
    EXCEPT SELECT item FROM borrowed WHERE lender = $lender
)
"""

_SETTLE = f"""
CREATE OR REPLACE TEMP TABLE loans AS
SELECT
    item,
    bool_or(lender = '{_REPEATED}') AS is_repeated,
    if(count(withdrawn_at) = count(*), max(withdrawn_at), NULL) AS withdrawn_at
FROM borrowed GROUP BY item;

CREATE OR REPLACE TEMP TABLE claims AS
SELECT d AS decision, subject_of(d) AS subject, item IS NULL AS is_own
FROM decisions AS d LEFT JOIN loans ON item = decision_item(d)
WHERE kind <> 'purge' AND withdrawn_at IS NULL AND is_repeated IS NOT TRUE;

-- Withdrawing a snapshot withdraws each file that nothing else brought, as `withdraw` would.
INSERT INTO claims
SELECT d, subject_of(d), false
FROM (
    FROM decisions WHERE false
    UNION ALL BY NAME
    SELECT DISTINCT
        withdrawn_at AS decided_at, 'withdraw' AS kind, false AS undone, collection,
        if(regexp_matches(collection, '-[0-9a-f]{{8}}$'), NULL, raw_sha256) AS raw_sha256,
        'its snapshot is withdrawn' AS reason
    FROM origins AS o JOIN loans ON item = file_item(o)
    WHERE withdrawn_at IS NOT NULL
) AS d;

CREATE OR REPLACE TEMP TABLE verdicts AS
WITH own_files AS (FROM origins AS o ANTI JOIN loans ON item = file_item(o)),
latest AS (
    FROM claims
    QUALIFY 1 = row_number() OVER (
        PARTITION BY subject, is_own ORDER BY decision.decided_at DESC, decision.undone, decision
    )
),
admitted AS (
    SELECT *, is_own OR decision.kind <> 'withdraw' OR NOT EXISTS (
        FROM own_files
        WHERE collection = decision.collection AND coalesce(decision.raw_sha256 = raw_sha256, true)
    ) AS is_admitted
    FROM latest
)
SELECT
    *,
    is_admitted AND 1 = row_number() OVER (
        PARTITION BY subject
        ORDER BY is_admitted DESC, is_own AND NOT decision.undone DESC, decision.decided_at DESC
    ) AS holds
FROM admitted;

CREATE OR REPLACE TEMP TABLE repeated AS
WITH due AS (FROM verdicts WHERE holds),
present AS (
    SELECT d AS decision, subject_of(d) AS subject FROM current_decisions AS d WHERE kind <> 'purge'
    QUALIFY 1 = row_number() OVER (PARTITION BY subject ORDER BY decided_at DESC, imdb_id)
),
last AS (
    SELECT subject, max(decided_at) AS last_at
    FROM (SELECT subject_of(d) AS subject, decided_at FROM decisions AS d) GROUP BY subject
)
SELECT * EXCLUDE (last_at, is_ended) REPLACE (
    coalesce(last_at + INTERVAL 1 MICROSECOND, decided_at) AS decided_at,
    undone OR is_ended AS undone
)
FROM (
    SELECT unnest(coalesce(wanted, found)), wanted IS NULL AS is_ended, last_at
    FROM (
        SELECT subject, due.decision AS wanted, present.decision AS found
        FROM due FULL JOIN present USING (subject)
    ) LEFT JOIN last USING (subject)
    WHERE effect_of(wanted) IS DISTINCT FROM effect_of(found)
);

INSERT INTO borrowed SELECT '{_REPEATED}', decision_item(d), NULL FROM repeated AS d;
"""

_APPEND = """
INSERT INTO decisions
SELECT * REPLACE (if(kind = 'withdraw' OR undone, coalesce(?, reason), reason) AS reason)
FROM repeated ORDER BY ALL RETURNING *
"""

# A snapshot may bring many matches, which only name films, so those are not listed.
_OUTCOMES = """
SELECT holds, d
FROM (SELECT unnest(decision), subject, holds FROM verdicts WHERE NOT is_own) AS d
SEMI JOIN lent_decisions AS lent ON decision_item(lent) = decision_item(d)
LEFT JOIN (SELECT subject, effect_of(decision) AS effect FROM verdicts WHERE holds) AS due
    USING (subject)
WHERE if(holds, kind <> 'match' AND NOT undone, effect IS DISTINCT FROM effect_of(d))
ORDER BY ALL
"""


def lender_of(snapshot: StoredRows) -> str:
    """A snapshot's name in `borrowed`, which stays the same when its folder is moved."""
    files = sorted(snapshot.origins["collection"] + snapshot.origins["raw_sha256"])
    times = sorted(map(str, snapshot.decisions["decided_at"]))
    return "snapshot-" + hashlib.sha256(repr((files, times)).encode()).hexdigest()[:12]


def note_lenders(connection: DuckDBPyConnection, rows: StoredRows, lent: list[StoredRows]) -> None:
    """Call it before `rows` are inserted. Of these, `lent` came as snapshots.

    The bundled files count as the user's own, but the bundled decisions do not.
    """
    connection.execute(_MACROS)
    for snapshot in lent or [rows]:
        _register(connection, snapshot)
        lender = lender_of(snapshot) if lent else _BUNDLED
        connection.execute(_LEND, {"lender": lender, "with_files": bool(lent)})
    files = [
        part.origins["collection"] + " " + part.origins["raw_sha256"] for part in (rows, *lent)
    ]
    own = set(files[0]).difference(*files[1:])
    connection.execute("DELETE FROM borrowed WHERE list_contains(?::VARCHAR[], item)", [list(own)])


def settle(connection: DuckDBPyConnection, reason: str | None = None) -> pd.DataFrame:
    """Append the decisions that make the right ones hold, and return them."""
    query = "FROM borrowed WHERE lender <> ? LIMIT 1"
    if not connection.execute(query, [_BUNDLED]).fetchall():
        return pd.DataFrame()
    return connection.execute(_MACROS + _SETTLE).execute(_APPEND, [reason]).df()


def outcomes(connection: DuckDBPyConnection, rows: StoredRows) -> tuple[list[str], list[str]]:
    """After `settle`: the snapshots' decisions that hold and those that do not, as commands."""
    found = []
    if connection.execute("FROM duckdb_tables() WHERE table_name = 'verdicts'").fetchall():
        _register(connection, rows)
        found = connection.execute(_OUTCOMES).fetchall()
    taken = [_command(decision) for holds, decision in found if holds]
    return taken, [_command(decision) for holds, decision in found if not holds]


def withdrawn_states(connection: DuckDBPyConnection, snapshot: StoredRows) -> set[bool]:
    """{True} for a withdrawn snapshot, {False} for one in use, and empty if it lent nothing."""
    query = "SELECT DISTINCT withdrawn_at IS NOT NULL FROM borrowed WHERE lender = ?"
    return {state for (state,) in connection.execute(query, [lender_of(snapshot)]).fetchall()}


def set_withdrawn(connection: DuckDBPyConnection, snapshot: StoredRows, withdrawn: bool) -> None:
    now = datetime.now(UTC).replace(tzinfo=None) if withdrawn else None
    query = "UPDATE borrowed SET withdrawn_at = ? WHERE lender = ?"
    connection.execute(query, [now, lender_of(snapshot)])


def _register(connection: DuckDBPyConnection, rows: StoredRows) -> None:
    for table in ("origins", "decisions"):
        connection.execute(f"CREATE OR REPLACE TEMP TABLE lent_{table} AS FROM {table} LIMIT 0")
        connection.register("incoming", getattr(rows, table))
        connection.execute(f"INSERT INTO lent_{table} BY NAME FROM incoming")
        connection.unregister("incoming")


def _command(decision: dict[str, Any]) -> str:
    named = ("kind", "collection", "title", "imdb_id", "variable")
    words = [decision[name] for name in named if decision[name] is not None]
    if decision["year"] is not None:
        words += ["--year", str(decision["year"])]
    if decision["undone"]:
        words.append("--undo")
    elif decision["kind"] == "correct":
        number = None if decision["value"] is None else f"{decision['value']:.12g}"
        words.append(number or decision["label"] or "unknown")
    return shlex.join(["movierev", *words])
