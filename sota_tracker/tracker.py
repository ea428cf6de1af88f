"""The public Python API."""

import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import asdict
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, Literal, TextIO
lazy from http.server import ThreadingHTTPServer

lazy import pyarrow as pa
lazy from duckdb import DuckDBPyConnection

from sota_tracker.errors import SotaError, warn
from sota_tracker.records.times import Moment, parse_as_of, parse_moment
from sota_tracker.records.workspace import Workspace
lazy from sota_tracker.crawl.extract import Extraction
lazy from sota_tracker.crawl.refresh import Mode, RefreshReport, refresh
lazy from sota_tracker.fetch.snapshots import Snapshots
lazy from sota_tracker.operations.alerts import deliver, parse_watch_sizes
lazy from sota_tracker.operations.check.findings import Finding
lazy from sota_tracker.operations.check.run import check_draft
lazy from sota_tracker.operations.compare import Request, compare
lazy from sota_tracker.operations.doctor import diagnose_sources
lazy from sota_tracker.operations.export import export
lazy from sota_tracker.operations.filters import parse_filters
lazy from sota_tracker.operations.maintenance import (
    Pruned,
    prune_snapshots,
    read_document_status,
    read_source_status,
)
lazy from sota_tracker.operations.models import ModelQuery, ModelRecords, list_models
lazy from sota_tracker.operations.publishing import publish_site
lazy from sota_tracker.operations.schedule import format_crontab_line, format_systemd_units
lazy from sota_tracker.operations.sources import (
    add,
    create_workspace,
    list_sources,
    list_untracked_entries,
    remove,
)
lazy from sota_tracker.operations.stability import (
    StabilityReport,
    estimate_stability,
    find_item_scores,
)
lazy from sota_tracker.operations.suggestions import suggest_corrections
lazy from sota_tracker.publish.explanation import explain
lazy from sota_tracker.publish.leader_summary import add_leader_evidence
lazy from sota_tracker.publish.papers.table import Comparison
lazy from sota_tracker.publish.site.output_directory import RenderReport
lazy from sota_tracker.publish.site.page_renderer import SiteOptions
lazy from sota_tracker.publish.site.preview import create_preview_server
lazy from sota_tracker.records import Provenance
lazy from sota_tracker.registry.registry import load_parse_registry
lazy from sota_tracker.scrapers.catalog import load_catalog
lazy from sota_tracker.store.audit import audit
lazy from sota_tracker.store.changes.listing import find_idle_watches, list_changes
lazy from sota_tracker.store.database import lock_workspace, open_for_write, open_read_only
lazy from sota_tracker.store.derive import derive
lazy from sota_tracker.store.freshness import has_runs, is_current, warn_if_outdated
lazy from sota_tracker.store.lookup import find_board, find_boards
lazy from sota_tracker.store.row_list import RowList
lazy from sota_tracker.store.rows import Row, get_database_file
lazy from sota_tracker.store.sandbox import Parameters, Table, run_arrow_query, run_query
lazy from sota_tracker.store.search import search
lazy from sota_tracker.store.standings import count_unknown_entries, read_boards, read_entries
lazy from sota_tracker.store.trace import trace

type SiteFormat = Literal["md", "html", "all"]
_LATER = "History starts at the first run, which `sota query 'FROM runs'` shows."
RESAMPLES = 25_000


def _read_system_clock() -> datetime:
    return datetime.now(UTC)


def _ignore_progress(done: int, known: int) -> None:
    pass


def _find_board_ids(connection: DuckDBPyConnection, text: str | None) -> list[str] | None:
    return None if text is None else [board["board_id"] for board in find_boards(connection, text)]


def _to_list(values: Sequence[str]) -> list[str]:
    return [values] if isinstance(values, str) else list(values)


def _validate_limit(top: int | None) -> int | None:
    """None, for no limit, is also written 0."""
    if top is not None and top < 0:
        raise SotaError(f"top is {top}. Give a positive number, or 0 for all.")
    return min(top, 2**31) if top else None


class Tracker:
    """A workspace, with a method for each `sota` command."""

    def __init__(
        self,
        workspace: str | os.PathLike[str] | None = None,
        *,
        clock: Callable[[], datetime] = _read_system_clock,
    ) -> None:
        self.workspace = Workspace.locate(workspace)
        self._clock = clock

    def _get_now(self) -> datetime:
        """UTC without a zone, as the database keeps it."""
        now = self._clock()
        return now.astimezone(UTC).replace(tzinfo=None) if now.tzinfo else now

    def init(self, *, empty: bool = False) -> None:
        """Creates the workspace, with the starter boards unless `empty`."""
        create_workspace(self.workspace, empty=empty)

    def add(
        self, *sources: str | os.PathLike[str], name: str | None = None, **pins: Any
    ) -> list[str]:
        """Tracks URLs, files, folders or catalog entries, and returns their names.

        Fetches nothing. `pins` are further keys of a source in `sota.toml`.
        """
        return add(self.workspace, [os.fspath(source) for source in sources], name, pins)

    def add_all(self, **pins: Any) -> list[str]:
        """Tracks the rest of the catalog, but for the entries that must be asked for by name."""
        return self.add(*list_untracked_entries(self.workspace), **pins)

    def add_preset(self, preset: str, **pins: Any) -> list[str]:
        """Tracks the catalog entries of a preset, such as "llm", that are not yet tracked."""
        return self.add(*list_untracked_entries(self.workspace, preset), **pins)

    def doctor(self, *names: str, catalog: bool = False) -> list[dict[str, Any]]:
        """Checks sources, or catalog entries, on a small sample. Stores nothing."""
        return [
            asdict(row) for row in diagnose_sources(self.workspace, names, whole_catalog=catalog)
        ]

    def remove(self, *names: str, purge: bool = False) -> None:
        """Stops tracking sources. Their history stays unless `purge`."""
        remove(self.workspace, names, self._get_now(), purge=purge)

    def sources(self) -> list[dict[str, Any]]:
        """The sources in `sota.toml`, with what is stored of each."""
        return list_sources(self.workspace)

    def extract(self, source: str | os.PathLike[str], **pins: Any) -> Iterator[dict[str, Any]]:
        """The results in one URL, file or folder. Needs no workspace and stores nothing."""
        return iter(Extraction(os.fspath(source), pins, load_parse_registry(self.workspace)))

    def refresh(
        self,
        *names: str,
        offline: bool = False,
        progress: Callable[[int, int], None] = _ignore_progress,
        time_budget: float | str | None = None,
    ) -> RefreshReport:
        """Crawls and stores the named sources, or all. A source's trouble is in the report.

        `progress` is called with the numbers of documents done and known so far. No request starts
        after `time_budget`, in seconds or as text such as "45m"; the next run resumes.
        """
        return self._refresh(names, progress, "offline" if offline else "crawl", time_budget)

    def accept(
        self, *names: str, progress: Callable[[int, int], None] = _ignore_progress
    ) -> RefreshReport:
        """Takes the readings that the last refresh held, and withdraws pages that it found gone."""
        if not names:
            raise SotaError("Name the source to accept. `sota status` shows which are held.")
        return self._refresh(names, progress, "accept")

    def _refresh(
        self,
        names: Sequence[str],
        progress: Callable[[int, int], None],
        mode: Mode,
        time_budget: float | str | None = None,
    ) -> RefreshReport:
        self.workspace.require()
        with lock_workspace(self.workspace):
            report = refresh(self.workspace, names, self._get_now, mode, progress, time_budget)
            delivery = deliver(self.workspace, self._get_now())
            report.digest, report.alert_problem = delivery.digest, delivery.problem
        return report

    def render(
        self,
        out: str | os.PathLike[str] | None = None,
        format: SiteFormat = "all",
        base_url: str | None = None,
        as_of: Moment | None = None,
    ) -> RenderReport:
        """Brings the site in `out`, by default the workspace's `site/`, up to date."""
        settings = self.workspace.settings().site
        moment = parse_as_of(as_of, self._get_now())
        options = SiteOptions.checked(settings.title, format, base_url or settings.base_url, moment)
        folder = self._resolve_site_directory(out)
        with lock_workspace(self.workspace):
            with open_read_only(self.workspace, moment) as connection:
                if moment or self._is_current(connection):
                    return publish_site(
                        connection, self.workspace, folder, options, self._get_now()
                    )
            self._derive()
            with open_read_only(self.workspace) as connection:
                return publish_site(connection, self.workspace, folder, options, self._get_now())

    def serve(
        self, folder: str | os.PathLike[str] | None = None, port: int = 8000
    ) -> ThreadingHTTPServer:
        """A loopback server for the site. Call its `serve_forever()`; port 0 takes a free one."""
        return create_preview_server(self._resolve_site_directory(folder), port)

    def _resolve_site_directory(self, given: str | os.PathLike[str] | None) -> Path:
        folder = Path(given).expanduser().resolve() if given else self.workspace.site
        if folder.exists() and not folder.is_dir():
            raise SotaError(f"{folder} is a file. Name a folder for the site.")
        if self.workspace.root.is_relative_to(folder):
            raise SotaError(
                f"{folder} holds the workspace, whose settings and database would be published "
                "with the site. Name a folder of its own."
            )
        return folder

    def _is_current(self, connection: DuckDBPyConnection) -> bool:
        """Not if an older release's database had to be read through a copy, as each read would."""
        live = self.workspace.database
        is_copy = live.exists() and not live.samefile(get_database_file(connection))
        return not is_copy and is_current(connection, self.workspace, self._get_now())

    def _derive(self) -> None:
        with open_for_write(self.workspace) as connection:
            derive(connection, self.workspace, self._get_now())

    def query(
        self, sql: str, parameters: Parameters = None, *, as_of: Moment | None = None
    ) -> RowList:
        """The rows of one read-only SQL statement, with JSON columns decoded."""
        with self.stream(sql, parameters, as_of=as_of) as table:
            return RowList(table.records())

    def query_arrow(
        self, sql: str, parameters: Parameters = None, *, as_of: Moment | None = None
    ) -> pa.Table:
        """As `query`, as an Arrow table for pandas or polars. JSON columns stay text."""
        with self._open_for_reading(as_of) as connection:
            return run_arrow_query(connection, sql, parameters)

    @contextmanager
    def stream(
        self, sql: str, parameters: Parameters = None, *, as_of: Moment | None = None
    ) -> Iterator[Table]:
        """As `query`, for answers too large to hold: gives `columns` and an iterator of `rows`."""
        with (
            self._open_for_reading(as_of) as connection,
            run_query(connection, sql, parameters) as table,
        ):
            yield table

    def show(
        self,
        board: str,
        *,
        top: int | None = None,
        config: Mapping[str, str] | None = None,
        provenance: Sequence[Provenance] = (),
        min_size: str | float | None = None,
        max_size: str | float | None = None,
        open_weights: bool | None = None,
        since: Moment | None = None,
        until: Moment | None = None,
        as_of: Moment | None = None,
    ) -> Row:
        """A row of `boards` with its `caveats`, and in `rows` its entries, best first.

        `matching` counts the entries that pass the filters. Ranks stay those of the whole board.
        """
        filters = parse_filters(
            self._get_now(), config, provenance, min_size, max_size, open_weights, since, until
        )
        with self._open_for_reading(as_of) as connection:
            boards = read_boards(connection, [find_board(connection, board)])
            [shown] = add_leader_evidence(connection, boards)
            rows, matching = read_entries(
                connection, shown["board_id"], filters, _validate_limit(top)
            )
            unknown = count_unknown_entries(connection, shown["board_id"], filters)
        return shown | {"rows": rows, "matching": matching, "unknown": unknown}

    def models(
        self,
        name: str | None = None,
        *,
        benchmarks: Sequence[str] = (),
        task: str | None = None,
        top: int | None = None,
        config: Mapping[str, str] | None = None,
        provenance: Sequence[Provenance] = (),
        min_size: str | float | None = None,
        max_size: str | float | None = None,
        open_weights: bool | None = None,
        since: Moment | None = None,
        until: Moment | None = None,
        as_of: Moment | None = None,
    ) -> ModelRecords:
        """Rows of `methods` with `capability_index` and `scores`, best first; or that of `name`."""
        filters = parse_filters(
            self._get_now(), config, provenance, min_size, max_size, open_weights, since, until
        )
        query = ModelQuery(
            name=name,
            benchmarks=_to_list(benchmarks),
            task=task,
            filters=filters,
            top=_validate_limit(top),
        )
        with self._open_for_reading(as_of) as connection:
            return ModelRecords(list_models(connection, query))

    def boards(self, board_ids: Sequence[str], *, as_of: Moment | None = None) -> list[Row]:
        """The rows of `boards` that have these ids, each with its `title` and `caveats`."""
        with self._open_for_reading(as_of) as connection:
            return add_leader_evidence(connection, read_boards(connection, _to_list(board_ids)))

    def search(self, text: str, *, top: int = 30) -> list[Row]:
        """Boards, then results by method, then results by paper, that have every word."""
        with self._open_for_reading() as connection:
            return search(connection, text, _validate_limit(top) or 2**31)

    def why(self, result: str, *, as_of: Moment | None = None) -> Row:
        """A row of `results`, with the `steps` from its printed text to its rank."""
        with self._open_for_reading(as_of) as connection:
            traced = trace(connection, result)
        saved = Snapshots(self.workspace.snapshots).path(traced["snapshot"])
        traced["snapshot_file"] = (
            str(saved.relative_to(self.workspace.root)) if saved.exists() else None
        )
        return traced | {"steps": explain(traced)}

    def audit(
        self, boards: str | None = None, *, kinds: Sequence[str] = (), sources: Sequence[str] = ()
    ) -> list[Row]:
        """Corrections that match nothing, caveats by gravity, and names that may be one method."""
        with self._open_for_reading() as connection:
            board_ids = _find_board_ids(connection, boards)
            return audit(connection, self.workspace, board_ids, _to_list(kinds), _to_list(sources))

    def suggest_corrections(self, boards: str | None = None, *, sources: Sequence[str] = ()) -> str:
        """TOML for `sota.toml` that would merge the boards and methods that are likely one."""
        with self._open_for_reading() as connection:
            board_ids = _find_board_ids(connection, boards)
            return suggest_corrections(connection, self.workspace, board_ids, _to_list(sources))

    def compare(
        self,
        dataset: str | None = None,
        *,
        split: str | Sequence[str] | None = None,
        metrics: Sequence[str] = (),
        methods: Sequence[str] = (),
        rows: Sequence[str] = (),
        parameters: bool = False,
        top: int | None = None,
        mine: Sequence[str] = (),
        protocol: Mapping[str, str] | None = None,
        as_of: Moment | None = None,
    ) -> Comparison:
        """Methods by metrics for a dataset or, with `methods`, those on the boards they share."""
        request = Request(
            dataset=dataset,
            splits=_to_list(split or ()),
            rows=_to_list(rows),
            parameters=parameters,
            metrics=_to_list(metrics),
            methods=_to_list(methods),
            top=_validate_limit(top),
            mine=_to_list(mine),
            protocol=protocol,
        )
        moment = parse_as_of(as_of, self._get_now())
        with self._open_for_reading(moment) as connection:
            # A day that is not over yet would give other results tomorrow.
            return compare(
                connection, request, moment if moment and moment <= self._get_now() else None
            )

    def check(
        self,
        draft: str | os.PathLike[str] | None = None,
        *,
        text: str | None = None,
        mine: Sequence[str] = (),
        **pins: Any,
    ) -> list[Finding]:
        """Compares a draft's tables, from a path, URL or `text`, with the tracked results.

        Stores nothing. The findings come worst first. `mine` names the draft's own methods.
        """
        location = None if draft is None else os.fspath(draft)
        return check_draft(self.workspace, location, text, _to_list(mine), pins, self._get_now())

    def export(
        self,
        out: str | os.PathLike[str] | TextIO,
        format: Literal["parquet", "csv", "jsonl", "pwc"] | None = None,
        *,
        as_of: Moment | None = None,
    ) -> int:
        """Writes the results with their credits, and counts them. A file's name sets the format."""
        target = Path(out).expanduser() if isinstance(out, str | os.PathLike) else out
        with self._open_for_reading(as_of) as connection:
            return export(connection, self.workspace, target, format)

    def catalog(self) -> list[Row]:
        """The known sources, which `add` takes by name. Needs no workspace."""
        fields = ("title", "licence", "size", "checked", "credit", "location", "in_all", "presets")
        return [
            {"name": name} | {field: getattr(entry, field) for field in fields}
            for name, entry in load_catalog().items()
        ]

    @contextmanager
    def _open_for_reading(self, as_of: Moment | None = None) -> Iterator[DuckDBPyConnection]:
        """A read-only connection. Logs a warning, to stderr by default, if it is out of date."""
        now = self._get_now()
        moment = parse_as_of(as_of, now)
        with open_read_only(self.workspace, moment) as connection:
            if moment and not has_runs(connection):
                warn(f"Nothing had been refreshed by {moment:%Y-%m-%d %H:%M} UTC. {_LATER}")
            if not moment:
                warn_if_outdated(connection, self.workspace, now)
            yield connection

    def stability(
        self,
        target: str | os.PathLike[str],
        *,
        resamples: int = RESAMPLES,
        seed: int = 0,
        **pins: Any,
    ) -> StabilityReport:
        """Resamples a file, folder or URL of per-item scores, or else a board of the workspace.

        `pins` are keys of a definition, such as `direction="lower"`. They apply to files only.
        """
        found = find_item_scores(os.fspath(target), self.workspace, pins, self._get_now())
        return estimate_stability(found, resamples, seed)

    def status(self, source: str | None = None) -> list[Row]:
        """The health of each source, or of each document of the named one."""
        if source is None:
            return read_source_status(self.workspace, self._get_now())
        return read_document_status(self.workspace, source)

    def idle_watches(self) -> list[str]:
        """The watches in `sota.toml` that match no current result."""
        if not (watches := self.workspace.settings().watches):
            return []

        with open_read_only(self.workspace) as connection:
            return find_idle_watches(connection, parse_watch_sizes(watches))

    def changes(
        self,
        since: Moment | None = None,
        *,
        kinds: Sequence[str] = (),
        board: str | None = None,
        source: str | None = None,
    ) -> list[Row]:
        """Rows of the `changes` view, oldest run first."""
        start = None if since is None else parse_moment(since, self._get_now())
        with open_read_only(self.workspace) as connection:
            return list_changes(connection, start, kinds, board, source)

    def cron(self, at: str | None = None, *, systemd: bool = False) -> str:
        """A crontab line, or systemd units, for a nightly refresh `at` a local time of day."""
        self.workspace.require()
        return (format_systemd_units if systemd else format_crontab_line)(self.workspace, at)

    def gc(self, *, dry_run: bool = False, inherited: bool = False) -> Pruned:
        """Deletes the snapshots that no stored result, past or present, needs.

        Those older than a rebuilt database are kept for its backup, unless `inherited`.
        """
        return prune_snapshots(self.workspace, dry_run=dry_run, inherited=inherited)
