"""Renders units of the site: in this process while there are few, then in the worker pool."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future
from contextlib import closing, contextmanager
from functools import partial
from typing import Any, NamedTuple

from sota_tracker.errors import StoreError
from sota_tracker.processes import WorkerDiedError, WorkerPool
from sota_tracker.publish.site.output_directory import File, OutputDirectory, Writer, WriteResult
from sota_tracker.publish.site.render_context import RenderContext
from sota_tracker.publish.site.units import Batch, Unit, split_by_weight
from sota_tracker.store.site.row_buffer import RowBuffer

# Costs are counted in results on a board.
IN_PROCESS_COST = 5_000  # less than this is rendered sooner than workers start
_JOB_COST = 2_000
_UNIT_COST = 10  # of a unit's files, whatever its row count
_MAX_SENT_COST = 20_000  # a larger unit is rendered in this process rather than copied
_PENDING_JOBS_PER_WORKER = 8  # enough to last while the next batch is read
_MAX_WORKERS = 4  # as many as one scan can keep busy


type UnitRenderer[Subject, Row] = Callable[
    [Unit[Subject], RowBuffer[Row], RenderContext], Iterable[File]
]  # reads the unit's `row_count` rows


class _Job(NamedTuple):
    render: UnitRenderer[Any, Any]
    units: list[Unit[Any]]
    rows: RowBuffer[Any]

    def run(self, writer: Writer, context: RenderContext) -> list[WriteResult]:
        return writer.write_units(self.render(unit, self.rows, context) for unit in self.units)


_worker_state: list[tuple[Writer, RenderContext]] = []  # set once in each worker


class RenderPool:
    def __init__(self, directory: OutputDirectory, context: RenderContext) -> None:
        self._directory = directory
        self._context = context
        self._in_process_budget = IN_PROCESS_COST
        initializer = partial(_initialize_worker, directory.writer, context)
        self._pool = WorkerPool(_MAX_WORKERS, initializer=initializer)
        self._pending: deque[tuple[list[Unit[Any]], Future[list[WriteResult]]]] = deque()

    @contextmanager
    def open(self) -> Iterator[RenderPool]:
        """Every unit has been written when the block ends."""
        with closing(self._pool):
            yield self
            self._collect_results(max_pending=0)

    def render_units[Subject, Row](
        self, render: UnitRenderer[Subject, Row], batches: Iterable[Batch[Subject, Row]]
    ) -> None:
        for units, rows in batches:
            for chunk, cost in split_by_weight(units, _estimate_cost, _JOB_COST):
                job = _Job(render, chunk, rows.split_off(sum(unit.row_count for unit in chunk)))
                self._in_process_budget -= cost
                if self._in_process_budget >= 0 or cost > _MAX_SENT_COST or self._pool.size < 2:
                    self._record_files(chunk, job.run(self._directory.writer, self._context))
                else:
                    self._pending.append((chunk, self._pool.submit(partial(_run_in_worker, job))))
                    self._collect_results(max_pending=_PENDING_JOBS_PER_WORKER * self._pool.size)

    def _collect_results(self, max_pending: int) -> None:
        while len(self._pending) > max_pending:
            units, future = self._pending.popleft()
            try:
                self._record_files(units, future.result())
            except WorkerDiedError:
                raise StoreError(
                    "A process that was writing the site died, perhaps for lack of memory. "
                    "Every page there is whole. Render again."
                ) from None

    def _record_files(self, units: list[Unit[Any]], files: list[WriteResult]) -> None:
        for unit, written in zip(units, files, strict=True):
            self._directory.record_unit(unit.stem, unit.signature, written)


def _estimate_cost(unit: Unit[Any]) -> int:
    return _UNIT_COST + unit.row_count


def _initialize_worker(writer: Writer, context: RenderContext) -> None:
    _worker_state.append((writer, context))


def _run_in_worker(job: _Job) -> list[WriteResult]:
    [(writer, context)] = _worker_state
    return job.run(writer, context)
