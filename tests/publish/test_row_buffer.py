import csv
import io
import pickle

import pyarrow
from hypothesis import given
from hypothesis import strategies as st

from sota_tracker.publish.delimited import format_csv_lines
from sota_tracker.store.site import row_buffer
from sota_tracker.store.site.row_buffer import RowBuffer

cells = [
    st.none(),
    st.floats(),
    st.integers(),
    st.text('a," \r\né').map(lambda text: text and f"a{text}"),
]


@given(st.integers(1, 3), st.lists(st.sampled_from(cells), min_size=1), st.data())
def test_csv_is_what_the_standard_library_writes(width, kinds, data):
    rows = data.draw(st.lists(st.tuples(*[st.one_of(kinds)] * width), min_size=1))
    csv.writer(stream := io.StringIO(newline="")).writerows(rows)
    assert format_csv_lines(zip(*rows, strict=True)) == stream.getvalue()


def create_buffer(texts):
    """The row type is `slice`, which takes two fields and can be pickled."""
    return RowBuffer(pyarrow.table({"number": range(len(texts)), "text": texts}), slice)


def test_rows_come_in_order_however_they_are_read(monkeypatch):
    monkeypatch.setattr(row_buffer, "_WINDOW_ROWS", 3)
    buffer = create_buffer([None] * 11 + ["x"])
    numbers = [[row.start for row in buffer.read_rows(count)] for count in (1, 1, 4)]
    assert numbers == [[0], [1], [2, 3, 4, 5]]
    assert buffer.peek_column("number", 2) == [6, 7]
    assert buffer.split_off(4).read_rows(4) == [slice(number, None) for number in (6, 7, 8, 9)]
    assert buffer.read_rows(2) == [slice(10, None), slice(11, "x")]


def test_pickle_holds_only_the_buffers_own_rows():
    payload = pickle.dumps(create_buffer(["a"] * 10_000).split_off(2))
    assert len(payload) < 1_500
    assert pickle.loads(payload).read_rows(2) == [slice(0, "a"), slice(1, "a")]
