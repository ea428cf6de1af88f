"""Renders llms.txt: the main benchmarks of each area, and indexes that reach every board."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import count, pairwise, zip_longest
from typing import NamedTuple

from markupsafe import Markup

from sota_tracker.publish.escaping import escape_markdown
from sota_tracker.publish.leader_summary import Standing
from sota_tracker.publish.site import template_filters as filters
from sota_tracker.publish.site.output_directory import File
from sota_tracker.publish.site.page_paths import get_board_stem
from sota_tracker.publish.site.page_renderer import PageRenderer
from sota_tracker.publish.site.taxonomy import Category, ListedBenchmark
from sota_tracker.store.site.catalog import Board

# These leave room for the fixed text within 30 KB, and within 100 KB for an index.
_BENCHMARK_BYTES = 20_000
_BOARD_BYTES = 7_000
_INDEX_BYTES = 95_000
_MAX_BENCHMARKS = 150
_MIN_BENCHMARKS_PER_AREA = 3


class _Item(NamedTuple):
    title: str
    path: str
    note: str

    def format_line(self, root: str) -> Markup:
        title = escape_markdown(filters.clip_text(self.title, 200))
        return Markup(f"- [{title}]({root}{self.path}): {escape_markdown(self.note)}\n")


def select_main_benchmarks(areas: Sequence[Category]) -> list[ListedBenchmark]:
    """The first few of each area, then the rest by importance. Single results are left out."""
    lists = [
        [listed for listed in area.benchmarks[:_MAX_BENCHMARKS] if listed.benchmark.importance > 0]
        for area in areas
    ]
    tiers = zip_longest(*(members[:_MIN_BENCHMARKS_PER_AREA] for members in lists))
    rest = [listed for members in lists for listed in members[_MIN_BENCHMARKS_PER_AREA:]]
    rest.sort(key=lambda listed: -listed.benchmark.importance)
    return [*(listed for tier in tiers for listed in tier if listed), *rest][:_MAX_BENCHMARKS]


def render_llms_files(
    areas: Sequence[Category],
    standings: Mapping[str, Standing],
    boards: Sequence[Board],
    renderer: PageRenderer,
) -> Iterator[File]:
    """`standings` has the main boards of `select_main_benchmarks`, by board_id."""
    root = renderer.get_root("llms.txt")
    lines: dict[str, Markup] = {}
    byte_count = sum(len(_describe_area(area).format_line(root)) + 30 for area in areas)
    for listed in select_main_benchmarks(areas):
        line = _describe_benchmark(listed, standings).format_line(root)
        if (byte_count := byte_count + len(line.encode())) > _BENCHMARK_BYTES:
            break
        lines[listed.stem] = line
    sections = [
        (
            area.name,
            [lines[listed.stem] for listed in area.benchmarks if listed.stem in lines]
            + [_describe_area(area).format_line(root)],
        )
        for area in areas
    ]
    heading, items, index_files = _build_board_indexes(boards, renderer)
    yield from index_files
    if items:
        sections.append((heading, [item.format_line(root) for item in items]))
    yield renderer.render_file(
        "llms.txt",
        "llms.txt",
        sections=sections,
        board_count=len(boards),
        benchmark_count=sum(len(area.benchmarks) for area in areas),
    )


def _build_board_indexes(
    boards: Sequence[Board], renderer: PageRenderer
) -> tuple[str, list[_Item], list[File]]:
    """Moves the list of boards into index files, level by level, until it fits in llms.txt."""
    by_name = sorted(boards, key=lambda board: board.dataset.lower())
    heading, items = "Boards", list(map(_describe_board, by_name))
    ranges = [(filters.clip_text(filters.format_dataset(board), 24),) * 2 for board in by_name]
    files: list[File] = []
    numbers = count(1)
    while len(items) > 1 and len(_split_items(items, renderer.get_root(""), _BOARD_BYTES)) > 1:
        root = renderer.get_root("index/1/llms.txt")
        parts = _split_items(items, root, _INDEX_BYTES)
        ranges = [(ranges[part.start][0], ranges[part.stop - 1][1]) for part in parts]
        children, items = items, []
        for part, (first, last) in zip(parts, ranges, strict=True):
            path, title = f"index/{next(numbers)}/llms.txt", f"Boards from {first} to {last}"
            lines = [item.format_line(root) for item in children[part]]
            files.append(
                renderer.render_file(
                    "llms-index.txt", path, title=title, heading=heading, lines=lines
                )
            )
            items.append(_Item(title, path, "by dataset name"))
        heading = "Board indexes"
    return heading, items, files


def _split_items(items: Sequence[_Item], root: str, max_bytes: int) -> list[slice]:
    bounds, byte_count = [0], 0
    for index, item in enumerate(items):
        length = len(item.format_line(root).encode())
        if index and byte_count + length > max_bytes:
            bounds.append(index)
            byte_count = 0
        byte_count += length
    return [slice(*pair) for pair in pairwise([*bounds, len(items)])]


def _describe_area(area: Category) -> _Item:
    note = filters.format_count(len(area.benchmarks), "benchmark")
    return _Item(f"All of {area.name}", f"{area.stem}.md", f"{note}, with their leaders")


def _describe_benchmark(listed: ListedBenchmark, standings: Mapping[str, Standing]) -> _Item:
    benchmark = listed.benchmark
    outcome = "unranked"
    if benchmark.leader:
        leader = filters.clip_text(benchmark.leader, 60)
        standing = standings[benchmark.board_id].lower()
        outcome = f"led by {leader} ({filters.format_best_score(benchmark)}, {standing})"
    column = filters.clip_text(filters.format_column_name(benchmark), 50)
    parts = [
        filters.clip_text(benchmark.task or "", 50),
        f"{column} {outcome}",
        filters.format_count(benchmark.entries, "result"),
    ]
    return _Item(listed.name, f"{listed.stem}.md", "; ".join(filter(None, parts)))


def _describe_board(board: Board) -> _Item:
    outcome = "unranked"
    if board.leader:
        score = filters.format_best_score(board) + (", disputed" if board.disputed else "")
        outcome = f"led by {filters.clip_text(board.leader)} ({score})"
    parts = [
        filters.clip_text(board.task or ""),
        filters.format_count(board.entries, "result"),
        filters.format_direction(board.direction).lower(),
        outcome,
        f"stale since {filters.format_day(board.stale_since)}" if board.stale_since else "",
    ]
    name = filters.format_board_name(board)
    return _Item(name, f"{get_board_stem(board)}.md", "; ".join(filter(None, parts)))
