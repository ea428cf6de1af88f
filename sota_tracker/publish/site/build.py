"""Renders the site. Only units whose data, templates or options changed are rendered again."""

from pathlib import Path

from duckdb import DuckDBPyConnection

from sota_tracker.errors import StoreError
from sota_tracker.publish.leader_summary import summarize_leader
from sota_tracker.publish.site import llms_txt, taxonomy
from sota_tracker.publish.site.benchmark_pages import render_benchmark
from sota_tracker.publish.site.board_pages import render_board
from sota_tracker.publish.site.home import render_home
from sota_tracker.publish.site.list_pages import DirectoryRow, ListWriter
from sota_tracker.publish.site.model_pages import CapabilityEstimator, render_models
from sota_tracker.publish.site.output_directory import File, OutputDirectory, RenderReport
from sota_tracker.publish.site.page_paths import compute_digest
from sota_tracker.publish.site.page_renderer import PageRenderer, SiteOptions, read_assets
from sota_tracker.publish.site.planner import Planner
from sota_tracker.publish.site.render_context import Credit
from sota_tracker.publish.site.render_pool import RenderPool
from sota_tracker.publish.site.search_index import build_search_files
from sota_tracker.publish.site.sitemap import render_sitemap
from sota_tracker.publish.site.subject_pages import render_subject
from sota_tracker.store.evidence import fetch_evidence
from sota_tracker.store.site import activity
from sota_tracker.store.site.catalog import fetch_benchmarks, fetch_catalog, fetch_data_hash

_ENTRY_FILES = {
    "md": ("llms.txt", "index.md"),
    "html": ("index.html", "sitemap.xml", "changes.atom"),
}


def render_site(
    connection: DuckDBPyConnection,
    root: Path,
    options: SiteOptions,
    estimate_capabilities: CapabilityEstimator,
) -> RenderReport:
    try:
        directory = OutputDirectory(root)
        for suffix in options.suffixes:
            for path in _ENTRY_FILES[suffix]:
                directory.writer.require_free(path)
        _update_site(connection, directory, PageRenderer(options), estimate_capabilities)
        return directory.finish()
    except OSError as error:
        raise StoreError(
            f"Could not write the site in {root}: {error}. Every page there is whole. "
            "Check the path, its permissions and free space, and render again."
        ) from None


def _update_site(
    connection: DuckDBPyConnection,
    directory: OutputDirectory,
    renderer: PageRenderer,
    estimate_capabilities: CapabilityEstimator,
) -> None:
    sources = activity.fetch_sources(connection)
    credits = {
        row.source: Credit(row.source, row.title or row.source, row.credit, row.licence)
        for row in sorted(sources)
    }
    signature = compute_digest(renderer.fingerprint, fetch_data_hash(connection), credits)
    catalog = None
    if not directory.reuse_all_units("indexes", signature):
        catalog = fetch_catalog(connection)
        planner = Planner(connection, catalog, credits, directory, renderer)
        index_files = _write_pages(connection, planner, directory, estimate_capabilities)
        directory.write_unit("indexes", signature, index_files)
    changes = activity.fetch_recent_changes(connection)
    home_signature = compute_digest(signature, sources, changes)
    if not directory.reuse_unit("home", home_signature):
        totals = activity.fetch_totals(connection)
        benchmarks = catalog.benchmarks if catalog else fetch_benchmarks(connection)
        files = render_home(benchmarks, totals, sources, changes, renderer)
        directory.write_unit("home", home_signature, files)


def _write_pages(
    connection: DuckDBPyConnection,
    planner: Planner,
    directory: OutputDirectory,
    estimate_capabilities: CapabilityEstimator,
) -> list[File]:
    """Returns the indexes, which are written once every page that they name exists."""
    catalog, context, benchmarks = planner.catalog, planner.context, planner.benchmarks
    renderer = context.renderer
    if renderer.has_html:
        directory.write_unit("assets", "", read_assets())
    with RenderPool(directory, context).open() as pool:
        pool.render_units(render_board, planner.load_board_batches())
        pool.render_units(render_benchmark, planner.load_benchmark_batches())
        pool.render_units(render_subject, planner.load_method_batches())
        pool.render_units(render_subject, planner.load_paper_batches())
        # This process renders the rest while the workers finish.
        lists = ListWriter(directory, renderer)
        lists.write_benchmark_lists(benchmarks)
        methods = [
            DirectoryRow(method.method, context.method_stems[method.method_id], method.benchmarks)
            for method in catalog.methods
            if method.has_page
        ]
        lists.write_directory("method", methods)
        papers = [
            DirectoryRow(paper.title, context.paper_stems[paper.url], paper.benchmarks)
            for paper in catalog.papers
        ]
        lists.write_directory("paper", papers)
        capabilities = estimate_capabilities(connection)
        model_files = render_models(connection, capabilities, catalog.methods, benchmarks, context)
        directory.write_unit("models", "", model_files)
        files = _render_llms_files(connection, planner) if renderer.has_markdown else []
    if renderer.has_html:
        files += build_search_files(catalog, benchmarks, context)
        files += render_sitemap(["index.html", *directory.list_paths()], renderer)
    return files


def _render_llms_files(connection: DuckDBPyConnection, planner: Planner) -> list[File]:
    areas = taxonomy.group_by_area(planner.benchmarks)
    board_ids = [listed.benchmark.board_id for listed in llms_txt.select_main_benchmarks(areas)]
    standings = {
        board_id: summary.standing
        for board_id, evidence in fetch_evidence(connection, board_ids).items()
        if (summary := summarize_leader(evidence, tie_test=None))
    }
    boards, renderer = planner.catalog.boards, planner.context.renderer
    return list(llms_txt.render_llms_files(areas, standings, boards, renderer))
