"""Recognises documents that must not be taken at face value: cut short, or our own output."""

import re

_SAMPLE_BYTES = 64 << 10
_TABLE_TAG = re.compile(rb"<(/?)table[\s>]", re.IGNORECASE)
_PAGE_END = re.compile(rb"</(?:body|html)\s*>", re.IGNORECASE)
# Columns of our views, in a header row, as JSON keys or in a Parquet footer.
_OWN_COLUMN = re.compile(
    rb"(?:result|entry|board)_id|source_credit|direction_basis|group_rank|unranked_reason"
    rb"|tied_with_leader|value_text|metric_text"
)
_MIN_OWN_COLUMNS = 3
_PWC_EXPORT_MARKS = (b'"directions":', b'"unranked_reason":', b'"dataset_citations":')


def is_truncated(content: bytes) -> bool:
    """Whether `content` ends within an HTML table, a row of a text table or a JSON line."""
    tail = content[-_SAMPLE_BYTES:]
    last_line = tail.rpartition(b"\n")[2].strip()
    if last_line.startswith(b"|"):
        return not last_line.endswith(b"|")
    if last_line.startswith(b'{"'):
        return last_line.count(b"{") > last_line.count(b"}")
    if not _PAGE_END.search(tail) and (slashes := _TABLE_TAG.findall(content)):
        return not slashes[-1]
    if not last_line or b"\0" in tail or last_line.endswith((b">", b"}", b"]")):
        return False
    header = content[:_SAMPLE_BYTES].partition(b"\n")[0]
    separator = max((b",", b"\t", b";"), key=header.count)
    return 0 < last_line.count(separator) < header.count(separator)


def is_own_export(content: bytes) -> bool:
    """Whether `content` is a file that a command such as `sota export` or `sota show` wrote."""
    if content.startswith(b"PAR1"):
        header = content[-_SAMPLE_BYTES:]
    elif content.lstrip()[:1] == b"[":
        header = content[:_SAMPLE_BYTES]
    else:
        header = content[:_SAMPLE_BYTES].partition(b"\n")[0]
    return len(set(_OWN_COLUMN.findall(header))) >= _MIN_OWN_COLUMNS or all(
        mark in header for mark in _PWC_EXPORT_MARKS
    )
