"""Webhook payloads for Slack, Discord and Teams: one message, within the service's size limit."""

import re
from bisect import bisect_right
from collections.abc import Callable, Mapping, Sequence
from typing import Any, Literal, get_args
from urllib.parse import urlsplit

import orjson

from sota_tracker.publish.digest import count_kinds
from sota_tracker.records.crawls import ChangeKind

type ChatService = Literal["slack", "discord", "teams"]
type Payload = dict[str, Any]

SLACK_CHARACTERS = 4_000
DISCORD_CHARACTERS = 2_000
TEAMS_BYTES = 24_000  # its limit of 28 KB includes what the service adds
_MAX_LINE_CHARACTERS = 400
_MAX_LINES = 100
_SUPPRESS_EMBEDS = 1 << 2
_DISCORD_MARKUP = re.compile(r"[\\*_~`|<>\[\]@]|:(?=//)")
_URL_PATTERNS: dict[ChatService, re.Pattern[str]] = {
    "slack": re.compile(
        r"^hooks\.slack(?:-gov)?\.com/|/services/T\w+/B\w+/|/webhooks/\d+/[\w-]+/slack$"
    ),
    "discord": re.compile(
        r"^(?:\w+\.)?discord(?:app)?\.com/api/|/api/(?:v\d+/)?webhooks/\d{17,}/[\w-]+$"
    ),
    "teams": re.compile(r"^[^/]+\.(?:webhook\.office|api\.powerplatform)\.com/|/webhookb2/"),
}


def detect_chat_service(webhook_url: str) -> ChatService | None:
    try:
        parts = urlsplit(webhook_url.strip())
    except ValueError:
        return None
    address = f"{parts.hostname}{parts.path}"
    return next((name for name, pattern in _URL_PATTERNS.items() if pattern.search(address)), None)


def build_chat_payload(service: ChatService, changes: Sequence[Mapping[str, Any]]) -> Payload:
    """List as many of `changes` as fit, new bests first, and count the rest."""
    priority = get_args(ChangeKind.__value__).index
    ordered = sorted(changes, key=lambda change: (priority(change["kind"]), change["board"]))
    lines = list(map(_format_change, ordered[:_MAX_LINES]))
    title = f"Leaderboard changes: {count_kinds(changes)}"
    build_payload, measure_size, size_limit = _SERVICES[service]

    def build_with(line_count: int) -> Payload:
        omitted_count = len(changes) - line_count
        footer = [f"And {omitted_count:,} more: see sota changes."] if omitted_count else []
        return build_payload([title, *lines[:line_count], *footer])

    counts = range(1, len(lines) + 1)
    return build_with(bisect_right(counts, size_limit, key=lambda n: measure_size(build_with(n))))


def _format_change(change: Mapping[str, Any]) -> str:
    kind = change["kind"].replace("_", " ").capitalize()
    text = f"• {kind} on {change['board']}: {change['summary']} ({change['source']})"
    line = "".join(filter(str.isprintable, " ".join(text.split())))
    return line if len(line) <= _MAX_LINE_CHARACTERS else line[: _MAX_LINE_CHARACTERS - 1] + "…"


def _build_slack_payload(lines: list[str]) -> Payload:
    text = "\n".join(lines).replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
    return {"text": text, "mrkdwn": False, "unfurl_links": False, "unfurl_media": False}


def _build_discord_payload(lines: list[str]) -> Payload:
    content = _DISCORD_MARKUP.sub(r"\\\g<0>", "\n".join(lines))
    return {"content": content, "allowed_mentions": {"parse": []}, "flags": _SUPPRESS_EMBEDS}


def _build_teams_payload(lines: list[str]) -> Payload:
    # Unlike a TextBlock, a TextRun is not read as Markdown.
    body = [
        {"type": "RichTextBlock", "inlines": [{"type": "TextRun", "text": line}]} for line in lines
    ]
    card = {"type": "AdaptiveCard", "version": "1.2", "body": body}
    attachment = {"contentType": "application/vnd.microsoft.card.adaptive", "content": card}
    return {"type": "message", "attachments": [attachment]}


def _count_utf16_units(text: str) -> int:
    return len(text.encode("utf-16-le")) // 2


_SERVICES: dict[
    ChatService, tuple[Callable[[list[str]], Payload], Callable[[Payload], int], int]
] = {
    "slack": (_build_slack_payload, lambda p: _count_utf16_units(p["text"]), SLACK_CHARACTERS),
    "discord": (
        _build_discord_payload,
        lambda p: _count_utf16_units(p["content"]),
        DISCORD_CHARACTERS,
    ),
    "teams": (_build_teams_payload, lambda p: len(orjson.dumps(p)), TEAMS_BYTES),
}
