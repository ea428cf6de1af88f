"""Formats numbers, dates, names and links for pages."""

import json
import re
from collections.abc import Callable
from datetime import date, datetime
from functools import lru_cache
from urllib.parse import unquote, urlsplit

from markupsafe import Markup

from sota_tracker.publish.escaping import escape_markdown_url, validate_web_url
from sota_tracker.publish.leader_summary import format_score
from sota_tracker.publish.phrases import ARROWS
from sota_tracker.publish.phrases import format_score as format_printed_score
from sota_tracker.store.site.activity import Change
from sota_tracker.store.site.catalog import Benchmark, Board
from sota_tracker.store.site.results import DateBasis

_MAX_NAME_LENGTH = 120
# JSON escapes for what could end a code span or be taken for a link, tag or table border.
_MARKUP = re.compile(r"[`<>\[\]|]|[^ -~]|(?<= ) ")
_URL = re.compile(r"(https?://[^\s<>\"'()\[\]]*[^\s<>\"'()\[\].,;:!?])")

get_public_url = lru_cache(maxsize=4096)(validate_web_url)


def format_number(value: float) -> str:
    """Exact, and as short as that allows."""
    return repr(value).removesuffix(".0")


def format_exact(value: float, decimals: int) -> str:
    """The number with any trailing zeros that were printed."""
    padded = f"{value:.{max(decimals, 0)}f}"
    return padded if len(padded) < 24 and float(padded) == value else format_number(value)


def format_short(value: float) -> str:
    return f"{value:.6g}"


def format_significant(value: float) -> str:
    return f"{value:.4g}" if abs(value) < 9_999 else f"{value:.0f}"


def format_rough(value: float) -> str:
    return f"{value:#.4g}" if abs(value) < 999 else f"{value:.0f}"


def format_probability(probability: float | None) -> str:
    return "" if probability is None else f"{probability:.2f}"


def format_magnitude(value: float | None) -> str:
    """7B for 7e9."""
    if value is None:
        return ""
    for size, letter in ((1e12, "T"), (1e9, "B"), (1e6, "M"), (1e3, "k")):
        if value >= size:
            return f"{value / size:.3g}{letter}"
    return f"{value:.3g}"


def format_count(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def format_best_score(board: Board | Benchmark) -> str:
    if board.best_score is None:
        return ""
    return format_printed_score(board.best_score, board.decimals or 0, board.scale_factor or 1)


def format_dataset(board: Board | Benchmark | Change) -> str:
    return board.dataset or "Unnamed dataset"


def format_board_name(board: Board | Change) -> str:
    split = board.split or ""
    if split:
        split = f", {split}" if "(" in split else f" ({split})"
    return f"{format_dataset(board)}{split}: {board.metric}"


def format_column_name(board: Board | Benchmark) -> str:
    """What tells a board from the others of its benchmark."""
    return f"{board.metric} ({board.split})" if board.split else board.metric


def format_direction(direction: str) -> str:
    return "Direction unknown" if direction == "unknown" else f"{direction.title()} is better"


def format_arrow(direction: str) -> str:
    return ARROWS.get(direction, "")


def format_day(moment: date) -> str:
    return moment.isoformat()[:10]


@lru_cache(maxsize=4096)
def format_result_date(day: int, basis: DateBasis) -> str:
    """Empty for the date first seen, which dates no result. An arXiv id gives only the month."""
    length = {"first_seen": 0, "paper": 7}.get(basis, 10)
    return date.fromordinal(day).isoformat()[:length]


def format_timestamp(moment: datetime) -> str:
    return f"{moment.isoformat(timespec='seconds')}Z"


def format_identifier(identifier: str) -> str:
    return identifier.replace("_", " ")


def clip_text(text: str, length: int = _MAX_NAME_LENGTH) -> str:
    return text if len(text) <= length else text[: length - 1] + "…"


@lru_cache(maxsize=4096)
def format_address(url: str) -> str:
    """A link's label: the host and path of a web address, or the name of a local file."""
    if not (address := validate_web_url(url)):
        return unquote(url.partition("#")[0].rstrip("/").rpartition("/")[2])
    parts = urlsplit(address)
    return clip_text(f"{parts.netloc.removeprefix('www.')}{parts.path}".rstrip("/"), 70)


@lru_cache(maxsize=4096)
def format_link_target(url: str) -> Markup:
    return Markup(escape_markdown_url(url))


def split_urls(text: str, board: Board) -> list[tuple[str, str | None]]:
    """`text` as (text, None) and (label, URL) pairs.

    Only a URL that the registry or a correction cites for the direction becomes a link. Any other
    may come from a scraped name.
    """
    is_trusted = board.direction_basis in ("correction", "benchmark", "metric")
    urls = _URL.findall(board.direction_reason or "") if is_trusted else []
    return [
        (format_address(part), validate_web_url(part)) if part in urls else (part, None)
        for part in (_URL.split(text) if urls else [text])
    ]


@lru_cache(maxsize=4096)
def format_inert_json(settings: str) -> str:
    """The same JSON object of strings, with nothing in it that Markdown could act on."""
    return _MARKUP.sub(_escape_json_character, json.dumps(json.loads(settings), ensure_ascii=False))


def _escape_json_character(match: re.Match[str]) -> str:
    character = match[0]
    if character.isascii():
        return f"\\u{ord(character):04x}"
    return character if character.isprintable() else json.dumps(character)[1:-1]


FILTERS: frozendict[str, Callable[..., object]] = frozendict(
    address=format_address,
    arrow=format_arrow,
    best_score=format_best_score,
    board_name=format_board_name,
    clip=clip_text,
    column_name=format_column_name,
    count=format_count,
    dataset=format_dataset,
    day=format_day,
    direction=format_direction,
    identifier=format_identifier,
    link_target=format_link_target,
    magnitude=format_magnitude,
    probability=format_probability,
    public_url=get_public_url,
    rough=format_rough,
    score=format_score,
    short=format_short,
    significant=format_significant,
    split_urls=split_urls,
    timestamp=format_timestamp,
)
