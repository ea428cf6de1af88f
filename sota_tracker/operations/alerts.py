"""Delivers the changes that watches catch: each once, to the digest and to the webhook."""

import json
import os
from dataclasses import dataclass
from datetime import datetime, timedelta
from pathlib import Path
from typing import NamedTuple

from sota_tracker.errors import SotaError
from sota_tracker.files import write_whole
from sota_tracker.operations.filters import read_size
from sota_tracker.publish.chat_messages import build_chat_payload, detect_chat_service
from sota_tracker.publish.digest import write_digest
from sota_tracker.records.watches import Watch
from sota_tracker.records.workspace import Workspace
from sota_tracker.store.changes.listing import format_watch_name, list_watched_changes
from sota_tracker.store.database import open_read_only
from sota_tracker.store.lookup import format_board_title, parse_typed_words
from sota_tracker.store.rows import Row
from sota_tracker.store.runs import get_last_run_time
lazy from sota_tracker.fetch.webhook import post_json

CHANGES_PER_POST = 500


class ChangePosition(NamedTuple):
    """The last change delivered. Times, unlike run ids, still ascend after a restored backup."""

    observed_at: datetime
    position: int = 0


@dataclass(frozen=True, slots=True)
class Delivery:
    digest: str = ""  # Markdown of the changes that no earlier digest had
    problem: str | None = None


def deliver(workspace: Workspace, now: datetime) -> Delivery:
    """The caller holds the workspace's lock. What cannot be delivered waits for the next run."""
    settings = workspace.settings()
    webhook = os.environ.get("SOTA_WEBHOOK") or settings.alerts.webhook
    watches = settings.watches or ([Watch()] if webhook else [])
    directory = workspace.root / "alerts"
    digest = ""
    try:
        with open_read_only(workspace) as connection:
            last_run = get_last_run_time(connection)
            if last_run is None:
                return Delivery()
            cursors = _DeliveryCursors(directory / "delivered.json", ChangePosition(last_run))
            since = min(cursors["digest"], cursors["webhook"]).observed_at
            changes = (
                list_watched_changes(connection, parse_watch_sizes(watches), since)
                if watches
                else []
            )
        for change in changes:
            change["board"] = format_board_title(change)
        end = _get_run_end(last_run)
        if undelivered := _select_after(cursors["digest"], changes):
            digest = write_digest(undelivered)
            write_whole(directory / f"{now:%Y-%m-%dT%H%M%S.%f}.md", digest.encode())
        cursors.advance("digest", end)
        if webhook:
            service = settings.alerts.format or detect_chat_service(webhook) or "generic"
            pending = _select_after(cursors["webhook"], changes)
            if service == "generic":
                _post_batches(webhook, pending, cursors)
            elif pending:
                post_json(webhook, build_chat_payload(service, pending))
        cursors.advance("webhook", end)
    except SotaError as error:
        return Delivery(digest, f"{error} Undelivered changes will be sent on the next run.")
    return Delivery(digest)


def parse_watch_sizes(watches: list[Watch]) -> list[Watch]:
    """With sizes as numbers, and named as the user wrote them."""
    return [_resolve_sizes(watch) for watch in watches]


def _resolve_sizes(watch: Watch) -> Watch:
    name = format_watch_name(watch)
    try:
        sizes = {"min_size": _parse_size(watch.min_size), "max_size": _parse_size(watch.max_size)}
        if watch.board is not None:
            parse_typed_words(watch.board)
    except SotaError as error:
        raise SotaError(f"The watch {name!r} in sota.toml: {error}") from None
    return watch.model_copy(update={"name": name, **sizes})


def _parse_size(stated: float | str | None) -> float | None:
    return read_size(f"{stated:.0f}" if isinstance(stated, float) else stated)


class _DeliveryCursors:
    """How far each channel has got. Without the file, each starts at the latest run."""

    def __init__(self, file: Path, start: ChangePosition) -> None:
        self._file = file
        self._positions = {"digest": start, "webhook": start}
        try:
            for channel, (time, index) in json.loads(file.read_bytes()).items():
                position = ChangePosition(datetime.fromisoformat(time), int(index))
                # A cursor beyond the last run was left by a clock that has since been put right.
                self._positions[channel] = (
                    start if position > _get_run_end(start.observed_at) else position
                )
        except FileNotFoundError:
            self.advance("digest", start)
        except OSError, ValueError, TypeError, AttributeError:
            raise SotaError(f"{file} cannot be read. Delete it to start afresh.") from None

    def __getitem__(self, channel: str) -> ChangePosition:
        return self._positions[channel]

    def advance(self, channel: str, position: ChangePosition) -> None:
        self._positions[channel] = position
        write_whole(self._file, json.dumps(self._positions, default=str).encode(), fsync=True)


def _get_run_end(run: datetime) -> ChangePosition:
    return ChangePosition(run + timedelta(microseconds=1))


def _get_position(change: Row) -> ChangePosition:
    return ChangePosition(change["observed_at"], change["position"])


def _select_after(cursor: ChangePosition, changes: list[Row]) -> list[Row]:
    return [change for change in changes if _get_position(change) > cursor]


def _post_batches(webhook: str, changes: list[Row], cursors: _DeliveryCursors) -> None:
    for start in range(0, len(changes), CHANGES_PER_POST):
        batch = changes[start : start + CHANGES_PER_POST]
        post_json(webhook, {"text": write_digest(batch), "changes": batch})
        cursors.advance("webhook", _get_position(batch[-1]))
