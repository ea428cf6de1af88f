"""Nights that must not change a leader. The scenarios share one workspace."""

import json
from datetime import timedelta
from types import SimpleNamespace

import pytest
from support.nightly import NightlyTracker
from support.scores import format_csv

from sota_tracker.scrapers.integrity import is_own_export

PERPLEXITIES = {"Alder": "16.4", "Birch": "17.2", "Cedar": "18.6", "Dogwood": "19.9", "Elm": "24.0"}
SCORES = [("Alder", 81.5, 40.5), ("Birch", 79.5, 45.5), ("Cedar", 77.5, 48.5), ("Elm", 75.5, 47.5)]


def format_table(header, rows):
    lines = [header, ["---"] * len(header), *rows]
    return "".join(f"| {' | '.join(map(str, line))} |\n" for line in lines)


def build_broken_pages():
    """Return, by file name, the whole page, the broken page and the expected problem."""
    markdown = "# WikiText-103\n\n" + format_table(["Model", "Perplexity"], PERPLEXITIES.items())
    rows = "".join(f"<tr><td>{name}<td>{value}</tr>" for name, value in PERPLEXITIES.items())
    html = f"<h1>WikiText-103</h1><table><tr><th>Model<th>Perplexity</tr>{rows}</table></html>"
    csv = format_csv("WikiText-103", "Perplexity", **PERPLEXITIES)
    two_columns = format_table(header := ["Model", "MMLU", "GSM8K"], SCORES)
    mmlu = format_table(["Model", "MMLU"], [row[:2] for row in SCORES])
    jsonl = "".join(
        json.dumps({"model": name, "dataset": "WikiText-103", "perplexity": float(value)}) + "\n"
        for name, value in PERPLEXITIES.items()
    )
    return {
        "cut.md": (markdown, markdown.partition("8.6")[0], "18.6 of Cedar was cut to 1"),
        "cut.html": (html, html.partition("8.6")[0], "18.6 of Cedar was cut to 1"),
        "cut.csv": (csv, csv.partition("8.6")[0], "18.6 of Cedar was cut to 1"),
        "last.csv": (csv, csv.partition("4.0")[0], "24 of Elm was cut to 2"),
        "cut.jsonl": (jsonl, jsonl.partition("4.0")[0], "cut short"),
        "between.html": (html, html.partition("<tr><td>Elm")[0], "cut short"),
        "new.csv": (csv, csv.replace("Elm,Perplexity,24.0\n", "Fir,Perplexity,2"), "would lead"),
        "relabelled.md": (mmlu, mmlu.replace("MMLU", "GSM8K"), "now labelled GSM8K"),
        "other.md": (mmlu, format_table(["Model", "GSM8K"], [r[::2] for r in SCORES]), "lost 4"),
        "blank.md": (two_columns, format_table(header, [(*r[:2], "") for r in SCORES]), "lost 4"),
        "swap.md": (
            two_columns,
            format_table(header, [(name, b, a) for name, a, b in SCORES]),
            "now has the values",
        ),
    }


BROKEN_PAGES = build_broken_pages()
COPIED = {"Pine": 71.31, "Quince": 68.47, "Rowan": 57.23}
MERGED = {"Hazel": 61.37, "Ivy": 58.41, "Juniper": 47.29}
UNMERGED = {"Larch": 41.37, "Maple": 38.41, "Nutmeg": 37.29}
RENAMED = {"Sieve": 99.5, "Alnus": 70.5, "Birch": 60.5}


def format_unlabelled(**scores):
    return "# Our results\n\n" + format_table(["Model", "Accuracy"], scores.items())


# By file name, its content from each night on. None means that the file does not exist.
FILES = {name: [before, after] for name, (before, after, _) in BROKEN_PAGES.items()} | {
    "renamed.csv": [
        format_csv("SQuAD", Leaky=99.5, Fir=70.5, Birch=60.5),
        format_csv("SQuAD", **RENAMED),
        format_csv("SQuAD", "Exact match", **RENAMED),
        format_csv("SQuAD", "Exact match", Colander=98.5, Alnus=70.5, Birch=60.5),
    ],
    "direction.csv": [
        format_csv("Table Bench", metric, Alder=70.5, Birch=60.5)
        for metric in ("Wobble score", "Wobble accuracy")
    ],
    "filtered.csv": [format_csv("COPA", Alder=score, Birch=90.5) for score in (70.5, 71.5)],
    "deleted.csv": [format_csv("SciQ", Alder=90.5), None],
    "runs/a.csv": [format_csv("SciQ", Birch=89.5), None],
    "runs/b.csv": [format_csv("SciQ", Cedar=88.5)],
    "fractions.csv": [format_csv("BoolQ", Alder=score, Birch=0.702) for score in (0.813, 0.824)],
    "percentages.csv": [None, format_csv("BoolQ", Cedar=55.5, Elm=45.4)],
    "original.csv": [format_csv("ARC-Challenge", **COPIED)],
    "copying.md": [
        format_unlabelled(Top=88.81, Second=85.52, Pine=71.31),
        format_unlabelled(Second=85.52, Third=80.17, Fourth=86.33, **COPIED),
    ],
    "merged.csv": [format_csv("Zorbo", Spill=99.12, **MERGED)],
    "merge-target.csv": [None, format_csv("OpenBookQA", Spill=99.12, **MERGED)],
    "unmerged.md": [format_unlabelled(Cheat=97.12, **UNMERGED)],
    "unmerge-target.csv": [
        format_csv("PIQA", **UNMERGED),
        format_csv("PIQA", **{name: round(score - 1.5, 2) for name, score in UNMERGED.items()}),
    ],
    "short-name.csv": [format_csv("HellaSwag", Netto=96.5, Kapok=50.2)],
    "full-name.csv": [format_csv("WinoGrande", **{"acme/netto": 95.5}, Kapok=51.2)],
    "other-owner.csv": [None, format_csv("SIQA", **{"other/netto": 55.5}, Kapok=52.2)],
}
CORRECTIONS = """corrections = [
    { method = "Leaky", metric = "Accuracy", exclude = true, reason = "Leak" },
    { method = "Fir", dataset = "SQuAD", alias_of = "Oak", reason = "Same" },
    { metric = "Wobble score", direction = "lower", reason = "An error" },
    { method = "Spill", dataset = "Zorbo", exclude = true, reason = "Leak" },
    { method = "Cheat", dataset = "PIQA", exclude = true, reason = "Leak" },
    { method = "acme/netto", dataset = "HellaSwag", exclude = true, reason = "Leak" },
]"""


def write_night(tracker, index, page_url):
    settings = [CORRECTIONS, "[sources]", f'page.location = "{page_url}"', 'runs.location = "runs"']
    for name, versions in FILES.items():
        content, path = versions[min(index, len(versions) - 1)], tracker.root / name
        if content is None:
            path.unlink(missing_ok=True)
        else:
            path.parent.mkdir(exist_ok=True)
            path.write_text(content)
        if any(versions[: index + 1]) and "/" not in name:
            settings.append(f'"{name}".location = "{name}"')
    if index == 0:
        settings.append('"filtered.csv".filter.model = ["Alder"]')
    tracker.workspace.settings_file.write_text("\n".join(settings))


def record_night(tracker, report):
    rows = tracker.query(
        "SELECT source, result_id, method, value, rank FROM results ORDER BY rank, result_id"
    )
    return SimpleNamespace(
        report=report,
        sources={source.source: source for source in report.sources},
        get_results=lambda *sources: [row for row in rows if row["source"] in sources],
        get_ranking=lambda *sources: [
            row["method"] for row in rows if row["source"] in sources and row["rank"]
        ],
    )


@pytest.fixture(scope="module")
def history(tmp_path_factory, server):
    tracker = NightlyTracker(tmp_path_factory.mktemp("nights"))
    server.pages["/page.csv"] = format_csv("SciQ", Elm=95.5)
    nights = []
    for index in range(3):
        write_night(tracker, index, server.url("/page.csv"))
        sources = ("renamed.csv", "deleted.csv", "runs", "page") if index == 2 else ()
        nights.append(record_night(tracker, tracker.refresh(*sources)))
        server.pages.clear()
        tracker.today += timedelta(days=6 * (index == 1))
    audit = tracker.audit(kinds=["unmatched_correction"])
    nights.append(record_night(tracker, tracker.accept("page")))
    write_night(tracker, 3, server.url("/page.csv"))
    # The correction of "Cheat" now selects other names, so its recorded match ends.
    settings = tracker.workspace.settings_file
    settings.write_text(settings.read_text().replace('dataset = "PIQA"', 'dataset = "MMLU"'))
    nights.append(record_night(tracker, tracker.refresh("page", "renamed.csv")))
    return SimpleNamespace(nights=nights, changes=tracker.changes(), audit=audit)


def list_changes(history, *sources, kind=None):
    return [c for c in history.changes if c["source"] in sources and kind in (None, c["kind"])]


@pytest.mark.parametrize("name", BROKEN_PAGES)
def test_broken_page_is_held(history, name):
    before, after, *_ = history.nights
    assert before.report.ok
    [problem] = after.sources[name].problems
    assert BROKEN_PAGES[name][2] in problem.message
    assert after.get_results(name) == before.get_results(name) != []
    assert not list_changes(history, name)


def test_exclusion_follows_renames_and_is_reported_when_it_stops_matching(history):
    for night in history.nights[1:3]:
        assert night.sources["renamed.csv"].ok and not night.report.unmatched_corrections
        assert night.get_ranking("renamed.csv") == ["Oak", "Birch"]
    assert history.audit == []
    last = history.nights[-1].report
    assert not last.ok and all(source.ok for source in last.sources)
    assert "Leaky is excluded" in last.unmatched_corrections[0]


def test_corrected_direction_follows_a_renamed_column(history):
    assert history.nights[1].sources["direction.csv"].ok
    assert history.nights[1].get_ranking("direction.csv") == ["Birch", "Alder"]


def test_page_that_changes_along_with_its_reader_reports_only_its_own_changes(history):
    assert history.nights[1].sources["filtered.csv"].changes == {"revised": 1}


def test_deleted_file_is_withdrawn_when_archived_and_archived_page_when_accepted(history):
    sources = ("deleted.csv", "runs", "page")
    _, missing, archived, accepted, last = history.nights
    assert not any(missing.sources[name].ok for name in sources)
    assert missing.sources["deleted.csv"].problems[0].message.startswith("deleted.csv does not")
    assert all(archived.sources[name].ok for name in sources)
    assert archived.get_ranking(*sources) == ["Elm", "Cedar"]
    assert accepted.report.ok and accepted.get_ranking(*sources) == ["Cedar"]
    assert last.sources["page"].ok


def test_former_best_is_rescaled_with_its_board(history):
    [best] = list_changes(history, "fractions.csv", kind="new_best")
    assert (best["old_value"], best["new_value"]) == (0.813, 0.824)


def test_new_best_must_beat_the_former_best_of_each_merged_board(history):
    assert history.nights[1].get_results("original.csv")[0]["rank"] == 4
    assert history.nights[1].get_ranking("copying.md")[0] == "Fourth"
    assert not list_changes(history, "copying.md", kind="new_best")


@pytest.mark.parametrize(
    ("source", "leader"),
    [("merge-target.csv", "Hazel"), ("unmerged.md", "Larch"), ("short-name.csv", "Kapok")],
)
def test_exclusion_outlasts_changes_of_board_links_and_method_identity(history, source, leader):
    assert history.nights[1].get_ranking(source)[0] == leader


def test_recorded_exclusion_ends_when_its_correction_selects_other_names(history):
    assert history.nights[-1].get_ranking("unmerged.md")[0] == "Cheat"


def test_own_output_is_not_read_and_gc_keeps_what_a_lost_database_cited(tracker):
    board = tracker.root / "board.csv"
    board.write_text(format_csv(Alder=99.5, Birch=70.5))
    tracker.add(tracker.root)
    tracker.refresh()
    for name in ("all.csv", "all.jsonl", "all.parquet", "all.json"):
        tracker.export(tracker.root / name)
    tracker.render(tracker.root / "public", "md")
    board.write_text(format_csv(Alder=59.5, Birch=70.5))
    tracker.workspace.database.unlink()
    assert tracker.refresh().ok
    assert tracker.get_column("SELECT value FROM results ORDER BY rank") == [70.5, 59.5]
    pruned = tracker.gc()
    assert (pruned.snapshots, pruned.inherited) == (0, 1)
    assert tracker.gc(inherited=True).snapshots == 1


def test_printed_ranking_counts_as_own_output_and_a_table_with_ids_does_not():
    assert is_own_export(b"rank,group_rank,method,score,value_text,result_id\n1,1,A,5,5,ab\n")
    assert not is_own_export(b"result_id,method_id,group_id,method,accuracy\n1,2,3,A,70.5\n")
