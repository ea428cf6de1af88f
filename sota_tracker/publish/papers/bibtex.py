"""References for the rows of a comparison, with only the fields that we hold."""

import hashlib
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from urllib.parse import quote

from sota_tracker.errors import SotaError
from sota_tracker.files import replace_atomically
from sota_tracker.publish.escaping import validate_web_url
from sota_tracker.publish.papers.latex import escape_latex
from sota_tracker.publish.papers.table import Comparison, Line
from sota_tracker.publish.phrases import Row

_ARXIV = re.compile(r"https?://(?:\w+\.)*arxiv\.org/(?:abs|pdf|html)/(\d{4}\.\d{4,5})")


def build_references(lines: Iterable[Line]) -> dict[str, dict[str, str]]:
    """Fields by key, for the documents that report the numbers and those behind the methods."""
    found: dict[str, dict[str, str]] = {}
    for line in lines:
        for result in line.results:
            for identity, fields in _iter_cited_papers(result):
                found[_build_key(identity)] = fields | found.get(_build_key(identity), {})
    for fields in found.values():
        if "title" not in fields and "url" in fields:  # the standard styles do not print `url`
            fields["howpublished"] = escape_latex(fields["url"])
    return found


def add_references(path: Path, table: Comparison) -> None:
    """Appends what the file lacks. Nothing in it is changed, so it may be the paper's own."""
    if path.suffix.lower() != ".bib" and path.is_file() and path.stat().st_size:
        raise SotaError(f"{path} exists and is not a .bib file. It was left alone; name another.")
    present = path.read_bytes() if path.is_file() else b""
    keys = set(re.findall(rb"@\w+\s*\{\s*([^,\s]+)", present))
    added = [
        _format_entry(key, fields)
        for key, fields in build_references(table.lines).items()
        if key.encode() not in keys
    ]
    with replace_atomically(path) as draft:
        draft.write_bytes(b"\n".join([present, *added] if present else added))


def _format_entry(key: str, fields: dict[str, str]) -> bytes:
    listed = "".join(f"  {name} = {{{value}}},\n" for name, value in fields.items())
    return f"@misc{{{key},\n{listed}}}\n".encode()


def _iter_cited_papers(result: Row) -> Iterator[tuple[str, dict[str, str]]]:
    origin, details = validate_web_url(result["origin_paper_url"]), result["details"]
    if identity := origin or details.get("cited_title"):
        authors = filter(None, details.get("cited_authors", "").split("; "))
        fields = _describe_paper(
            details.get("cited_title"), list(authors), details.get("cited_year")
        )
        yield _get_paper_identity(identity), fields | _build_url_fields(origin)
    paper, title = validate_web_url(result["paper_url"]), result["paper_title"]
    if paper or title:
        fields = _describe_paper(title, result["paper_authors"] or [], _get_reporting_year(result))
        yield _get_paper_identity(paper or title), fields | _build_url_fields(paper)
    else:
        page = validate_web_url(result["source_url"])
        note = escape_latex(f"Source {result['source']}, accessed {result['first_seen']:%Y-%m-%d}")
        yield page or result["source"], {"note": note} | _build_url_fields(page)


def _describe_paper(title: str | None, authors: list[str], year: str | None) -> dict[str, str]:
    fields = {"author": " and ".join(map(_format_author, authors))} if authors else {}
    if title:
        fields["title"] = f"{{{escape_latex(title)}}}"
        if year:
            fields["year"] = escape_latex(year)
    return fields


def _get_reporting_year(result: Row) -> str | None:
    """A row that cites a paper has that paper's date, not the date of the one that reports it."""
    if result["result_date"] and "cited_year" not in result["details"]:
        return str(result["result_date"].year)
    arxiv = _ARXIV.match(result["paper_url"] or "")
    return f"20{arxiv[1][:2]}" if arxiv else None


def _format_author(name: str) -> str:
    """Braces keep BibTeX from splitting a name that it would not understand."""
    text = escape_latex(name)
    odd = text.count(",") > 1 or text.endswith(",") or "and" in text.lower().split()
    return f"{{{text}}}" if odd else text


def _build_url_fields(url: str | None) -> dict[str, str]:
    if url is None:
        return {}
    fields = {"url": quote(url, safe="%/:?#@!&+,;=~()", errors="replace")}
    if arxiv := _ARXIV.match(url):
        fields |= {"eprint": arxiv[1], "archivePrefix": "arXiv"}
    return fields


def _get_paper_identity(url_or_title: str) -> str:
    arxiv = _ARXIV.match(url_or_title)
    return f"arxiv {arxiv[1]}" if arxiv else url_or_title


def _build_key(identity: str) -> str:
    """Depends on the document alone, so that every table cites it by the same key."""
    words = re.findall(r"[a-z0-9]+", re.sub(r"^https?://(www\.)?", "", identity.lower()))
    if identity.startswith("arxiv "):
        return f"sota:{'.'.join(words)}"
    return f"sota:{'-'.join([*words[:2], hashlib.sha256(identity.encode()).hexdigest()[:6]])}"
