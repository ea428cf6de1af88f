"""Builds the data of the search box. It is a script, since a file:// page cannot fetch JSON."""

from collections.abc import Sequence

import orjson

from sota_tracker.publish.delimited import escape_json
from sota_tracker.publish.site import taxonomy
from sota_tracker.publish.site import template_filters as filters
from sota_tracker.publish.site.output_directory import File
from sota_tracker.publish.site.page_paths import add_version
from sota_tracker.publish.site.render_context import RenderContext
from sota_tracker.publish.site.taxonomy import ListedBenchmark
from sota_tracker.store.site.catalog import Catalog


def build_search_files(
    catalog: Catalog, benchmarks: Sequence[ListedBenchmark], context: RenderContext
) -> list[File]:
    """The index, and a small file with its versioned URL, so that no page changes with it.

    `assets/search.js` reads these tuples. Each list is in order of importance.
    """
    positions = {listed.benchmark.benchmark_id: index for index, listed in enumerate(benchmarks)}
    categories = {
        "Area": taxonomy.group_by_area(benchmarks),
        "Task": taxonomy.group_by_task(benchmarks),
    }
    index = {
        "benchmarks": [
            (name, benchmark.task or "", benchmark.aliases, stem, benchmark.total_entries)
            for name, stem, benchmark in benchmarks
        ],
        "boards": [
            (
                positions[board.benchmark_id],
                board.split or "",
                board.metric,
                context.board_links[board.board_id].stem,
                filters.clip_text(board.leader or "", 60),
                filters.format_best_score(board) + (", disputed" if board.disputed else ""),
            )
            for board in catalog.boards
        ],
        # A method without a page leads to its row on the most important board that ranks it.
        "methods": [
            (
                method.method,
                context.method_stems.get(method.method_id, method.ranked_board_index),
                method.benchmarks,
                *(alias for alias in method.aliases if alias != method.method),
            )
            for method in catalog.methods
            if method.has_page or method.ranked_board_index is not None
        ],
        "others": [
            (category.name, category.stem, len(category.benchmarks), kind)
            for kind, members in categories.items()
            for category in members
        ]
        + [
            (paper.title, context.paper_stems[paper.url], paper.benchmarks, "Paper")
            for paper in catalog.papers
        ],
    }
    data = escape_json(orjson.dumps(index).decode()).replace("<", "\\u003c")
    script = "assets/search-index.js", f"window.sotaSearchIndex = {data};\n"
    pointer = f'window.sotaSearchIndexUrl = "{add_version(*script)}";\n'
    return [script, ("assets/search-version.js", pointer)]
