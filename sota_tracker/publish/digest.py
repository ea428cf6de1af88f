"""The Markdown digest of the changes that watches caught."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from typing import Any, get_args

from sota_tracker.publish.escaping import escape_markdown
from sota_tracker.records.crawls import ChangeKind

_BOARDS_SHOWN = 100
_LINES_A_BOARD = 20


def write_digest(changes: Sequence[Mapping[str, Any]]) -> str:
    """Takes rows of `changes` with `board` (a title) and `watches`. The weightiest come first."""
    weight = get_args(ChangeKind.__value__).index
    boards = defaultdict(list)
    for change in sorted(changes, key=lambda change: (weight(change["kind"]), change["board"])):
        boards[change["board_id"], change["board"]].append(change)
    latest = max(change["observed_at"] for change in changes)
    lines = [f"# Leaderboard changes, {latest:%Y-%m-%d %H:%M} UTC", "", count_kinds(changes) + "."]
    for (_, title), its_changes in list(boards.items())[:_BOARDS_SHOWN]:
        watches = sorted({name for change in its_changes for name in change["watches"]})
        lines += ["", f"## {escape_markdown(title)}", ""]
        lines += [f"Watching: {escape_markdown('; '.join(watches))}", ""]
        lines += [_format_line(change) for change in its_changes[:_LINES_A_BOARD]]
        if rest := its_changes[_LINES_A_BOARD:]:
            lines.append(f"- And {count_kinds(rest)}. `sota changes` lists them all.")
    if len(boards) > _BOARDS_SHOWN:
        lines += ["", f"And {len(boards) - _BOARDS_SHOWN:,} more boards: see `sota changes`."]
    return "\n".join(lines) + "\n"


def _format_line(change: Mapping[str, Any]) -> str:
    text = escape_markdown(f"{change['summary']}. Source: {change['source']}")
    return f"- **{_label(change['kind']).capitalize()}:** {text}"


def count_kinds(changes: Sequence[Mapping[str, Any]]) -> str:
    counts = Counter(change["kind"] for change in changes)
    kinds = (kind for kind in get_args(ChangeKind.__value__) if counts[kind])
    return ", ".join(f"{counts[kind]:,} {_label(kind)}" for kind in kinds)


def _label(kind: str) -> str:
    return kind.replace("_", " ")
