import json

import pytest

from movierev.tabular import grid


@pytest.fixture(autouse=True)
def small_blocks(monkeypatch):
    monkeypatch.setattr(grid, "_CELLS_AT_ONCE", 1)


@pytest.mark.parametrize("odd", ["é" * 40, "a\0b", "\ud83d", ""])
def test_packed_text_comes_back_as_it_was(odd):
    names = [*map(str, range(700)), odd, *["same"] * 700]
    table = grid.read_grid(json.dumps([{"name": it, "n": 1} for it in names]).encode())
    assert table.texts("name").tolist() == names


def test_a_row_repeats_only_if_every_cell_does():
    rows = [f"{n},{n % 3},x" for n in range(700)]
    table = grid.read_grid("\n".join(["a,b,c", *rows, "5,2,y", "5,2,x", "5,2,y"]).encode())
    assert table.repeated_lines().tolist() == [703, 704]
