"""Input and environments near a limit get a result or an accurate message."""

import pytest

from sota_tracker.cli.memory import is_out_of_memory
from sota_tracker.records import Document
from sota_tracker.records.definition import Definition, Filter
from sota_tracker.scrapers.dispatch import scrape
from sota_tracker.scrapers.formats.rows import build_value_grids


def test_rows_with_their_own_keys_give_a_linear_number_of_cells():
    rows = [{"model": f"Net {index}", f"bench{index}": 50.5} for index in range(2000)]
    grids = build_value_grids(rows, "file:rows.json")
    assert sum(len(row) for grid in grids for row in grid.rows) < 40 * len(rows)
    assert grids[-1].first_row + len(grids[-1].rows) - 1 == len(rows)
    assert (
        len(build_value_grids([dict.fromkeys(map(str, range(201)))] * 1000, "file:rows.json")) == 1
    )


def test_long_csv_cell_is_read():
    content = f'model,MMLU,notes\nAlder,70.5,"{"x y " * 33_000}"\nBirch,60.5,z\n'.encode()
    claims = scrape(Document(url="file:///board.csv", content=content)).claims
    assert [claim.value for claim in claims] == [70.5, 60.5]


@pytest.mark.parametrize(("model", "is_reported"), [("Alder", False), ("Elm", True)])
def test_filter_is_reported_only_when_it_leaves_out_every_result(model, is_reported):
    definition = Definition(filter=Filter(model=[model]))
    content = b"model,MMLU\nAlder,70.5\nBirch,60.5\n"
    reading = scrape(Document(url="file:///board.csv", content=content, definition=definition))
    assert bool(list(reading.claims)) != is_reported
    assert ("every result" in (reading.empty_because or "")) == is_reported


def test_failed_mapping_of_a_library_counts_as_out_of_memory():
    assert is_out_of_memory(ImportError("libarrow.so: failed to map segment from shared object"))
    assert not is_out_of_memory(ImportError("No module named 'pyarrow'"))
