from datetime import datetime

from hypothesis import given, settings
from hypothesis import strategies as st

from movierev.store.derive import derive
from movierev.store.stored_rows import StoredRows
from movierev.store.warehouse import scratch_warehouse

# Few choices, so that namesakes, conflicts and ties are the rule.
ROWS = st.tuples(
    st.sampled_from([None, "tt9000001", "tt9000002", "tt9000003"]),
    st.sampled_from(["Echo", "The Echo", "Tide"]),
    st.integers(2003, 2005),
    st.sampled_from(["gross_domestic", "imdb_votes"]),
    st.sampled_from([100.0, 105.0, 900.0]),
)
FILES = st.tuples(
    st.sampled_from(["vega", "omdb", "table"]),
    st.lists(ROWS, min_size=3, max_size=8),
    st.sampled_from([None, datetime(2011, 1, 1), datetime(2020, 1, 1)]),
)


def movies_after(batches):
    with scratch_warehouse() as connection:
        for batch in batches:
            batch.insert(connection)
        derive(connection)
        return [
            connection.execute(f"FROM {table} ORDER BY ALL").fetchall()
            for table in ("movies", "records")
        ]


@settings(max_examples=12)
@given(st.lists(FILES, min_size=3, max_size=5), st.randoms(use_true_random=False))
def test_order_and_repetition_of_ingests_do_not_change_movies(document, files, chance):
    batches = [
        StoredRows.from_documents([document(source, rows, f"{source}-{number}", date)])
        for number, (source, rows, date) in enumerate(files)
    ]
    mixed = [*batches[::-1], *chance.choices(batches, k=2)]
    chance.shuffle(mixed)
    assert movies_after(mixed) == movies_after(batches)
