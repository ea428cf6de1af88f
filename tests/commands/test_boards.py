"""show, search, why and audit."""

import json
import re

import pytest
from support.commands import EARLIER
from support.stores import claim, store

from sota_tracker import SotaError, Tracker
from sota_tracker.store import audit


def methods(board):
    return [(row["method"], row["score"]) for row in board["rows"]]


@pytest.mark.parametrize(
    ("name", "title"),
    [
        ("Quiz Bench Accuracy", "Quiz Bench: Accuracy"),
        ("quizbench/f1", "Quiz Bench: F1"),
        ("acc quiz", "Quiz Bench: Accuracy"),
        ("talk-set", "Talk Set (test): WER"),
        ("Tálk Set word error rate", "Talk Set (test): WER"),
        ("pictures100", "Pictures-100: Accuracy"),
    ],
)
def test_a_board_is_found_however_its_name_is_typed(tracker, name, title):
    assert tracker.show(name)["title"] == title


def test_an_ambiguous_name_lists_ids_that_work(tracker):
    with pytest.raises(SotaError, match="several boards") as refusal:
        tracker.show("quiz bench")
    listed = re.findall(r"\n  ([0-9a-f]+) ", str(refusal.value))
    assert {tracker.show(board_id[:8])["metric"] for board_id in listed} == {"Accuracy", "F1"}


def test_a_benchmarks_name_alone_means_its_usual_board(tmp_path):
    subjects = [claim("Quill", 50, "MMLU", split=f"subject {letter}") for letter in "abcdefghijkl"]
    usual = [claim("Quill", 70, "MMLU"), claim("Ledger", 60, "MMLU")]
    store(tmp_path, {"lab": [*subjects, *usual, claim("Quill", 9, "MMLU", "AUROC")]})
    assert Tracker(tmp_path).show("mmlu")["title"] == "MMLU (test): Accuracy"
    table = Tracker(tmp_path).compare("mmlu")
    assert [column.text for column in table.columns] == ["Accuracy", "AUROC"]
    assert "12 boards of other splits" in table.findings[0]


def test_audit_lists_the_corrections_that_match_nothing(own_boards):
    selections = [
        'metric = "Zorp"',
        'metric = "Zorq"',
        'dataset = "Talk Set"\nmethod = "mumble"',
        'dataset = "Quiz Bench"\nmethod = "Mumble"',
        'source = "mirror"\ndataset = "Talk Set"',
    ]
    with (own_boards / "sota.toml").open("a") as settings:
        for selection in selections:
            settings.write(f'[[corrections]]\n{selection}\nexclude = true\nreason = "a test"\n')
    found = Tracker(own_boards).audit(kinds=["unmatched_correction"])
    assert [finding["message"].split()[1] for finding in found] == ["2", "4", "5"]


def test_a_number_in_a_name_must_match_whole(tracker):
    with pytest.raises(SotaError, match="Did you mean 'Pictures-100'"):
        tracker.show("Pictures-10")


@pytest.mark.parametrize("name", ["", "%", "'; --", "word " * 100, "\udce9", "a\x00z9"])
def test_a_name_that_is_no_board_gets_a_message(tracker, name):
    with pytest.raises(SotaError, match=r"Cannot look|No board"):
        tracker.show(name)


def test_top_is_cut_after_the_direction_is_applied(tracker):
    board = tracker.show("talk set", top=2)
    assert methods(board) == [("Quill-7B", 1), ("Ledger", 2)]
    assert board["matching"] == 4


def test_copies_are_one_row_that_lists_both_sources(tracker):
    [quill] = [row for row in tracker.show("quiz acc")["rows"] if row["score"] == 85]
    assert quill["sources"] == ["lab", "mirror"]


@pytest.mark.parametrize(
    ("options", "scores"),
    [
        (["--config", "Shots=0"], [79.9, 60.5, 55]),
        (["--config", "shots="], []),
        (["--provenance", "official"], [60.5]),
        (["--max-size", "8B"], [85]),
        (["--min-size", "7.1e9"], [83.1, 79.9]),
        (["--open"], [85]),
        (["--closed"], [83.1, 79.9]),
        (["--since", "2024-01-05"], [85]),
        (["--until", "2022"], [79.9]),
        (["--config", "shots=0", "--top", "1"], [79.9]),
    ],
)
def test_filters_keep_only_results_known_to_pass(command, options, scores):
    rows = json.loads(command("show", "quiz", "accuracy", *options, "--format", "json").stdout)
    assert [row["score"] for row in rows] == scores


@pytest.mark.parametrize(
    ("options", "remedy"),
    [
        (["--config", "shot=5"], "It has: shots"),
        (["--config", "shots"], "KEY=VALUE"),
        (["--max-size", "8"], "Write 8B"),
    ],
)
def test_a_mistyped_filter_is_refused_rather_than_matching_nothing(command, options, remedy):
    with pytest.raises(SotaError, match=remedy):
        command("show", "quiz accuracy", *options)


def test_caveats_come_before_the_ranking(command):
    printed = command("show", "noisy").stdout
    assert printed.index("cannot be told apart") < printed.index("70.0 ± 1.0")
    assert "disputed" in printed


def test_data_formats_send_the_caveats_to_stderr(command):
    printed = command("show", "odd", "--format", "csv")
    assert printed.stdout.startswith("rank,")
    assert "direction_unknown" in printed.stderr


def test_show_as_of_gives_the_board_as_it_was(tracker):
    assert methods(tracker.show("talk", top=1, as_of=EARLIER)) == [("Ledger", 2)]


@pytest.mark.parametrize(
    "arguments", [["show", "rough"], ["search", "red"], ["why", "forged"], ["compare", "rough"]]
)
def test_a_name_cannot_drive_the_terminal_or_forge_a_line(command, arguments):
    printed = command(*arguments).stdout
    assert r"red\x1b[31m" in printed
    assert not re.search("[\x1b\x9b\u202e]|^Caveat: forged", printed, re.MULTILINE)


def test_search_lists_boards_with_their_leaders(tracker):
    [hit] = tracker.search("talk")
    assert (hit["kind"], hit["method"], hit["direction"]) == ("board", "Quill-7B", "lower")


def test_search_words_may_span_a_method_and_a_board(tracker):
    hits = tracker.search("quill7b wer")
    assert [(hit["kind"], hit["score"], hit["rank"]) for hit in hits] == [("method", 1, 1)]


def test_search_lists_the_copies_of_a_number_once(tracker):
    assert [hit["score"] for hit in tracker.search("quill")].count(85) == 1


def test_search_finds_papers_by_title(tracker):
    hits = tracker.search("reading writing")
    assert {(hit["kind"], hit["method"]) for hit in hits} == {("paper", "Quill-7B")}


def test_search_without_a_match_is_an_empty_list(command):
    assert json.loads(command("search", "zzz", "--format", "json").stdout) == []


def test_why_follows_a_rescaled_copy_from_its_cell_to_its_rank(tracker, command):
    [result] = tracker.query("FROM results WHERE value_text = '0.85'")
    printed = command("why", result["result_id"][:8]).stdout
    expected = [
        "mirror, https://mirror.example/",
        result["snapshot"],
        "table 1, row 1, column 2",
        '"0.85" for "quill 7b"',
        "85, the value times 100",
        "higher is better",
        "shots: 5",
        '"85.0" in lab',
        "1 of 5 on the board, 1 of 2 with this protocol",
    ]
    places = [printed.index(text) for text in expected]
    assert places == sorted(places)


def test_why_says_why_a_result_has_no_rank(tracker):
    steps = {step["step"]: step["text"] for step in tracker.why("human")["steps"]}
    assert steps["rank"].startswith("unranked: a reference")


def test_why_lists_the_results_that_a_name_could_mean(tracker):
    with pytest.raises(SotaError, match=r"(?s)several results.*83\.1.*79\.9"):
        tracker.why("ledger quiz accuracy")


def test_why_takes_the_result_whose_board_has_the_whole_word(tmp_path):
    metrics = ("Factual Accuracy", "Counterfactual Accuracy")
    store(tmp_path, {"lab": [claim("Quill", 80, metric=metric) for metric in metrics]})
    assert Tracker(tmp_path).why("quill factual")["metric"].startswith("Factual")


def test_audit_lists_every_caveat_most_serious_first(tracker):
    findings = tracker.audit()
    severities = [finding["severity"] for finding in findings]
    assert severities == sorted(severities, key=["high", "medium", "low"].index)
    listed = [finding["message"] for finding in findings if finding["board_id"]]
    assert sorted(listed) == sorted(row["message"] for row in tracker.query("FROM caveats"))


def test_audit_narrows_to_a_dataset_and_a_kind(tracker):
    [finding] = tracker.audit("quiz", kinds=["mixed_scale"])
    assert finding["title"] == "Quiz Bench: Accuracy"
    with pytest.raises(SotaError, match="mixed_scale"):
        tracker.audit(kinds=["scale"])


def test_audit_suggests_a_near_match_without_joining_it(tracker):
    [suggestion] = tracker.audit(kinds=["similar_methods"])
    assert '"Abacus" and "Abacuss"' in suggestion["message"]


@pytest.mark.parametrize(
    ("one", "other", "alike"),
    [
        ("Transformer-XL", "Transfomer XL", True),
        ("Longname-2-7B", "maker/longname2-7b-hf", True),
        ("SmallCat", "smallcat", True),
        ("Longname-7B", "Longname-8B", False),
        ("Longname", "Longname+", False),
        ("Longname 4.7", "Longname 47", False),
        ("Agent with Model mini (medium)", "Agent with Model nano (medium)", False),
    ],
)
def test_near_matches_are_spellings_and_not_sizes_versions_or_variants(one, other, alike):
    assert any(audit._find_near_pairs({one: one, other: other})) == alike


def test_near_matching_makes_a_fixed_number_of_comparisons_a_name(monkeypatch):
    compared = []
    monkeypatch.setattr(audit, "ratio", lambda *names, score_cutoff: compared.append(names))
    names = [f"model{chr(0x4E00 + number)}" for number in range(1000)]
    list(audit._find_near_pairs({name: name for name in names}))
    assert 1000 < len(compared) <= 8000
