"""The breadth of the bundled registry, its ordinary-word names, and the check against documents."""

import csv

import check_registry
import pytest

from sota_tracker.records import Measure
from sota_tracker.registry.files import load_bundled_entries
from sota_tracker.registry.registry import get_builtin_registry

BENCHMARKS = load_bundled_entries().all_benchmarks()
TASKS = load_bundled_entries().all_tasks()


def interpret_column(dataset, metric=""):
    measure = Measure(dataset=dataset, metric=metric, metric_text=metric)
    return get_builtin_registry().interpret(measure)


def test_at_least_1000_benchmarks_each_have_a_task_with_an_area():
    areas = {task.name: task.area for task in TASKS}
    assert len(BENCHMARKS) >= 1000
    assert [each.name for each in BENCHMARKS if not areas.get(each.task)] == []


def test_each_listed_metric_is_registered():
    defined = {metric.name for metric in load_bundled_entries().all_metrics()}
    defined |= {name for entry in [*TASKS, *BENCHMARKS] for name in entry.metrics}
    listed = {name for entry in [*TASKS, *BENCHMARKS] for name in entry.metric_names}
    assert [name for name in listed - defined if not get_builtin_registry().metric(name)] == []


@pytest.mark.parametrize(
    "text",
    [
        "Weather and Traffic affect the demand for Electricity in Texas.",
        "Vanilla AT is slow, and the robot has a mass of 2 kg.",
        "We study crowd pose estimation and animal pose estimation in dense haze.",
        "As I said, a strong reject needs a reason that goes beyond a toxic chat.",
        "Results of HoVer-Net and U-Shape Net on Cars and Pets",
    ],
)
def test_ordinary_words_are_not_benchmark_mentions(text):
    assert get_builtin_registry().find_benchmarks(text) == []


@pytest.mark.parametrize(
    ("dataset", "metric", "expected"),
    [
        ("Weather", "MSE", "Weather"),
        ("ECL", "MAE", "Electricity"),
        ("Texas", "Accuracy", "Texas"),
        ("Cars", "Top-1", "Stanford Cars"),
        ("Weather", "BLEU", None),
        ("Cars", "AP", None),
        ("Texas", "", None),
    ],
)
def test_ambiguous_name_is_identified_only_with_one_of_its_metrics(dataset, metric, expected):
    meaning = interpret_column(dataset, metric)
    assert (meaning.dataset if meaning.identified else None) == expected


def test_names_that_differ_only_by_a_symbol_get_separate_boards():
    assert interpret_column("V* Bench").dataset == "VStarBench"
    assert interpret_column("VBench").dataset == "VBench"


def test_check_requires_name_and_metric_in_one_table(tmp_path, capsys):
    rows = "\n|---|---|\n| A | 1.5 |\n| B | 2.5 |\n\n"
    (tmp_path / "results.md").write_text(
        f"## WFLW\n\n| Method | NME |{rows}## COFW\n\n| Method | BLEU |{rows}"
        f"## Other\n\n| Method | Weather |{rows}AFLW is scored with NME.\n"
    )
    check_registry.main([str(tmp_path)])
    report = csv.DictReader(capsys.readouterr().out.splitlines(), delimiter="\t")
    seen = {row["benchmark"]: row["status"] for row in report if row["status"] != "unseen"}
    assert seen == {"WFLW": "checked", "COFW": "named"}


def test_check_refuses_a_directory_without_documents(tmp_path, capsys):
    with pytest.raises(SystemExit):
        check_registry.main([str(tmp_path / "missing")])
    assert "missing is not a directory with .html or .md files" in capsys.readouterr().err
