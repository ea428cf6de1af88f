import re
from collections import defaultdict

import pytest

from sota_tracker.bundled import get_bundled_directory
from sota_tracker.errors import SotaError
from sota_tracker.records import Measure
from sota_tracker.records.workspace import Workspace
from sota_tracker.registry.files import Entries, apply_overlay, load_bundled_entries, read_overlay
from sota_tracker.registry.names import normalize_key
from sota_tracker.registry.registry import get_builtin_registry, load_registry

METRICS = load_bundled_entries().all_metrics()
BENCHMARKS = load_bundled_entries().all_benchmarks()


@pytest.fixture
def load(tmp_path):
    def registry(settings="", registry=None):
        (tmp_path / "sota.toml").write_text(settings, encoding="utf-8")
        if registry is not None:
            (tmp_path / "registry").mkdir(exist_ok=True)
            (tmp_path / "registry" / "mine.toml").write_text(registry, encoding="utf-8")
        return load_registry(Workspace(tmp_path))

    return registry


def column(dataset, metric="", split=None, **given):
    return Measure(dataset=dataset, metric=metric, metric_text=metric, split=split, **given)


def correction(**keys):
    lines = (f"{key} = {'true' if value is True else repr(value)}" for key, value in keys.items())
    return "[[corrections]]\nreason = 'We checked.'\n" + "\n".join(lines) + "\n"


def test_bundled_files_pass_the_validation_of_a_users_file():
    checked = apply_overlay(Entries(), read_overlay(get_bundled_directory("data") / "registry"))
    assert len(checked.benchmarks) == len(BENCHMARKS) >= 200


@pytest.mark.parametrize("entries", [METRICS, BENCHMARKS], ids=["metrics", "benchmarks"])
def test_no_spelling_names_two_entries(entries):
    owners = defaultdict(set)
    for entry in entries:
        for spelling in entry.spellings:
            owners[normalize_key(spelling.replace("{k}", " 999 "))].add(entry.name)
    assert [names for names in owners.values() if len(names) > 1] == []


def test_each_benchmark_is_found_by_its_names_and_has_a_direction_for_its_usual_metric():
    registry = get_builtin_registry()
    for benchmark in BENCHMARKS:
        for name in (benchmark.name, *benchmark.aliases, *benchmark.exact):
            assert registry.interpret(column(name)).dataset == benchmark.name
        if benchmark.metric:
            assert registry.interpret(column(benchmark.name)).direction != "unknown", benchmark


def test_each_test_size_has_a_source_and_is_reachable():
    for benchmark in BENCHMARKS:
        for suffix, size in benchmark.sizes.items():
            assert benchmark.source
            assert (
                get_builtin_registry().interpret(column(f"{benchmark.name} {suffix}")).test_size
                == size
            )


def test_a_workspace_adds_metrics_and_benchmarks(load):
    registry = load(
        registry="""
        [metrics."Wobble@{k}"]
        direction = "lower"
        range = [0, 10]
        [benchmarks.TableBench]
        aliases = ["tb"]
        metric = "Wobble@5"
        splits = ["test"]
        sizes = { test = "400" }
        """
    )
    found = registry.interpret(column("TB"))
    assert (found.dataset, found.metric, found.direction) == ("TableBench", "Wobble@5", "lower")
    assert (found.identified, found.high, found.test_size) == (True, 10, 400)
    assert get_builtin_registry().benchmark("TB") is None


def test_extending_a_bundled_entry_keeps_its_other_facts(load):
    registry = load(registry="[benchmarks.GSM8K]\naliases = ['school maths']")
    found = registry.interpret(column("School Maths"))
    assert found == registry.interpret(column("openai/gsm8k"))
    assert (found.metric, found.test_size) == ("Accuracy", 1319)


def test_extending_an_entry_under_another_spelling_makes_no_rival_entry(load):
    registry = load(registry="[benchmarks.gsm-8k]\naliases = ['school maths']")
    assert registry.interpret(column("School Maths")).test_size == 1319
    assert registry.interpret(column("GSM8K")).dataset == "GSM8K"


@pytest.mark.parametrize(
    ("registry", "named"),
    [
        ("[metrics.X]\ndirection = 'up'", "metrics.X.direction"),
        ("[metrics.X]\ndirecton = 'lower'", "metrics.X.directon"),
        ("[metrics.X]\nrange = [1, 0]", "range of X"),
        ("[metrics.X]\naliases = 'y'", "metrics.X.aliases"),
        ("[metrics.X]\naliases = ['--']", "letter or a digit"),
        ("[benchmarks.X]\nsizes.test = 0", "sizes of X"),
        ("[benchmark.X]", "benchmark: unknown key"),
        ("[[metrics]]\nname = 'X'", "metrics"),
        ("[metrics", "not valid TOML"),
    ],
)
def test_a_faulty_registry_file_is_refused_by_name(load, registry, named):
    with pytest.raises(SotaError, match=rf"mine\.toml.*{re.escape(named)}"):
        load(registry=registry)


def test_the_examples_in_the_docs_work(load):
    page = (get_bundled_directory("data").parent / "docs" / "registry.md").read_text(
        encoding="utf-8"
    )
    registry = load(*re.findall(r"```toml\n(.*?)```", page, re.DOTALL))
    found = registry.interpret(column("tbench", "Wobble"))
    assert (found.dataset, found.direction, found.test_size) == ("TableBench", "lower", 400)


def test_a_corrected_direction_beats_all_else_and_shows_its_reason(load):
    registry = load(correction(dataset="HalluSegBench", metric="cms factual", direction="higher"))
    found = registry.interpret(column("HALLUSEGBENCH Referring", "CMS Factual"))
    assert [each.basis for each in found.evidence] == ["correction", "benchmark"]
    assert found.direction == "higher"
    assert "We checked." in found.corrections[0]
    assert registry.interpret(column("HalluSegBench", "CMS Counterfactual")).direction == "lower"


def test_a_correction_reaches_only_its_source_and_split(load):
    registry = load(correction(source="a", dataset="Our Set", split="validation", unit="percent"))
    cases = [("a", "val"), ("b", "val"), ("a", "test"), ("a", None)]
    units = [registry.interpret(column("Our Set", "F1", split), by).unit for by, split in cases]
    assert units == ["percent", None, None, None]


def test_a_correction_finds_a_metric_by_any_of_its_spellings(load):
    registry = load(correction(metric="word error rate", unit="percent"))
    assert registry.interpret(column("Our Set", "Test WER")).unit == "percent"
    assert registry.interpret(column("Our Set", "CER")).unit is None


def test_a_dataset_alias_joins_the_board_and_keeps_split_and_shots(load):
    registry = load(correction(dataset="Quiz", alias_of="MMLU"))
    found = registry.interpret(column("quiz (val)", "Acc (5-shot)"))
    assert found.board_key == registry.interpret(column("MMLU", split="val")).board_key
    assert (found.identified, found.config) == (True, {"shots": "5"})


def test_corrections_chain_and_the_later_one_holds(load):
    registry = load(
        correction(metric="Wobble", alias_of="Sway")
        + correction(metric="Sway", direction="higher")
        + correction(metric="Sway", direction="lower")
    )
    found = registry.interpret(column("Our Set", "Wobble"))
    assert (found.metric, found.direction) == ("Sway", "lower")


def test_row_corrections_follow_their_column_and_rename_no_dataset(load):
    registry = load(
        correction(dataset="MMLU", method="A", alias_of="B") + correction(source="b", exclude=True)
    )

    def found(dataset, source):
        meaning = registry.interpret(column(dataset), source)
        return meaning.dataset, [c.method for c in registry.method_corrections(source, meaning)]

    assert found("cais/mmlu", "a") == ("MMLU", ["A"])
    assert found("GSM8K", "a") == ("GSM8K", [])
    assert found("GSM8K", "b") == ("GSM8K", [None])
