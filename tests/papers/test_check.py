"""`sota check`: a draft against the tracked results."""

import zipfile

import pytest
from support.stores import claim, store
from typer.testing import CliRunner

from sota_tracker import SotaError, Tracker
from sota_tracker.cli.agents.answers import answer_call
from sota_tracker.cli.main import app

DRAFT = r"""\begin{table}\caption{Accuracy (\%), 5-shot.}
\begin{tabular}{lcc} \toprule
Model & MMLU & GSM8K \\ \midrule
heron 7b & 45.3 & 14.6 \\
Tern-7B & 54.8 & 30.1 \\
Wren-7B & 33.3 & 61.9 \\
Swift-7B & 41.0 & 20.4 \\
Plover-7B & 50.0 & 10.0 \\ \midrule
Kestrel-7B (ours) & \textbf{60.1} & \textbf{52.2} \\ \bottomrule
\end{tabular}\end{table}
"""


@pytest.fixture(scope="module")
def workspace(tmp_path_factory):
    def build_claims(dataset, shots, scores, **fields):
        return [
            claim(name, value, dataset, config={"shots": shots}, **fields)
            for name, value in scores.items()
        ]

    directory = tmp_path_factory.mktemp("check")
    mmlu = {"Tern-7B": "58.4", "Wren-7B": "35.0", "Swift-7B": "47.7", "Osprey-7B": "64.0"}
    store(
        directory,
        {
            "fractions": build_claims("MMLU", "5", {"Heron-7B": "0.4532", "Egret-7B": "0.25"}),
            "board": [
                *build_claims("MMLU", "5", mmlu, parameters=7e9),
                *build_claims("MMLU", "5", {"Condor-70B": "80.0"}, parameters=7e10),
                *build_claims(
                    "MMLU", "0", {"Swift-7B": "41.0", "Plover-7B": "44.0", "Eagle-7B": "70.0"}
                ),
                *build_claims(
                    "GSM8K", "5", {"Wren-7B": "33.3", "Tern-7B": "30.14", "Heron-7B": "17.0"}
                ),
            ],
        },
    )
    return directory


@pytest.fixture(scope="module")
def findings(workspace):
    return Tracker(workspace).check(text=DRAFT)


def select_findings(findings, *kinds):
    return {(f["method"], f["dataset"]): f for f in findings if f["kind"] in kinds}


@pytest.mark.parametrize(
    ("method", "dataset", "kind", "reason"),
    [
        ("heron 7b", "MMLU", "confirmed", None),
        ("Tern-7B", "GSM8K", "confirmed", None),
        ("Tern-7B", "MMLU", "mismatch", "swapped_digits"),
        ("Wren-7B", "MMLU", "mismatch", "wrong_column"),
        ("Swift-7B", "MMLU", "mismatch", "other_protocol"),
        ("heron 7b", "GSM8K", "mismatch", None),
        ("Swift-7B", "GSM8K", "unverified", None),
        ("Plover-7B", "MMLU", "unverified", None),
    ],
)
def test_each_number_gets_its_kind_and_likely_cause(findings, method, dataset, kind, reason):
    finding = select_findings(findings, "confirmed", "mismatch", "unverified")[method, dataset]
    assert (finding["kind"], finding["reason"]) == (kind, reason)


def test_a_finding_has_the_cell_and_the_tracked_values_on_its_scale(findings):
    finding = select_findings(findings, "confirmed")["heron 7b", "MMLU"]
    assert (finding["value"], finding["line"], finding["metric"]) == (45.3, 4, "Accuracy")
    assert [(each["value"], each["source"]) for each in finding["tracked"]] == [
        (45.32, "fractions")
    ]


def test_a_missing_baseline_has_the_same_protocol_and_a_similar_size(findings):
    assert list(select_findings(findings, "missing_baseline")) == [("Osprey-7B", "MMLU")]


def test_the_own_method_gets_a_verdict_for_each_board(findings):
    verdicts = select_findings(findings, "verdict")
    assert {key[1]: f["reason"] for key, f in verdicts.items()} == {
        "MMLU": "fails",
        "GSM8K": "holds",
    }


def test_an_untracked_baseline_of_the_draft_decides_the_verdict(workspace, tmp_path):
    archive_path = tmp_path / "paper.zip"
    with zipfile.ZipFile(archive_path, "w") as archive:
        archive.writestr("main.tex", r"\documentclass{article}\input{tables/main}")
        archive.writestr("tables/main.tex", DRAFT.replace("10.0", "70.0"))
    verdicts = select_findings(Tracker(workspace).check(archive_path), "verdict")
    verdict = verdicts["Kestrel-7B", "GSM8K"]
    assert verdict["reason"] == "fails"
    assert "behind Plover-7B" in verdict["message"]
    assert (verdict["file"], verdict["line"]) == (f"{archive_path}#tables/main.tex", 9)


def test_bold_that_another_row_beats_is_wrong(findings):
    [(key, finding)] = select_findings(findings, "wrong_bold").items()
    assert key == ("Kestrel-7B", "GSM8K")
    assert "Wren-7B has 61.9" in finding["message"]


def test_bold_may_mark_the_best_of_a_ruled_group_or_of_a_lower_metric(workspace):
    draft = r"""\begin{table}\caption{Results on LibriSpeech.}\begin{tabular}{lcc}
    Model & Accuracy & WER \\ \hline Large-A & 90.0 & 9.5 \\ Large-B & 88.0 & 8.5 \\ \hline
    Small-A & 70.0 & 7.5 \\ Small-B & \bf 75.0 & \bf 6.5 \end{tabular}\end{table}"""
    assert {finding["kind"] for finding in Tracker(workspace).check(text=draft)} == {"unverified"}


def test_the_command_prints_the_worst_first_exits_1_and_stores_nothing(
    workspace, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "tables").mkdir()
    (tmp_path / "tables/main.tex").write_text(DRAFT)
    (tmp_path / "paper.tex").write_text("\\documentclass{article}\n\\input{tables/main}")
    (tmp_path / "notes.csv").write_text("Model,MMLU\nTern-7B,1.5\nWren-7B,2.5\n")
    before = {path: path.read_bytes() for path in workspace.rglob("*") if path.is_file()}
    result = CliRunner().invoke(app, ["-w", str(workspace), "check", "."])
    lines = result.stdout.splitlines()
    assert result.exit_code == 1
    assert lines[0].startswith("tables/main.tex:4: mismatch: heron 7b on GSM8K")
    assert lines[-1].startswith("Numbers checked: 12 (2 confirmed, 5 mismatched, 5 unverified).")
    assert {path: path.read_bytes() for path in workspace.rglob("*") if path.is_file()} == before


def test_a_markdown_draft_has_lines_and_reaches_agents(workspace):
    text = "# Results\n\n| Model | MMLU |\n|---|---|\n| Wren-7B | 35.0 |\n| Finch | 70.0 |\n"
    reply = answer_call(Tracker(workspace), "check", {"text": text, "mine": ["finch"]})
    assert [(row["kind"], row["line"]) for row in reply["rows"]][-3:] == [
        ("verdict", 6),
        ("unverified", 6),
        ("confirmed", 5),
    ]


def test_a_tracked_draft_does_not_confirm_itself(tmp_path):
    (tmp_path / "draft.tex").write_text(DRAFT)
    tracker = Tracker(tmp_path / "workspace")
    tracker.init(empty=True)
    tracker.add(tmp_path / "draft.tex")
    tracker.refresh()
    assert {f["kind"] for f in tracker.check(tmp_path / "draft.tex")} == {
        "unverified",
        "wrong_bold",
    }


@pytest.mark.parametrize(
    ("arguments", "message"),
    [({}, "Give either"), ({"text": "Only prose."}, "No results to check in the text")],
)
def test_a_draft_without_results_is_an_error(workspace, arguments, message):
    with pytest.raises(SotaError, match=message):
        Tracker(workspace).check(**arguments)


def test_a_copied_row_is_compared_although_its_setting_is_spelled_differently(tmp_path):
    scores = {"MMLU": "45.3", "GSM8K": "14.6", "HellaSwag": "77.2"}
    store(
        tmp_path,
        {
            "one": [
                claim("Heron-7B", value, name, config={"prompt": "chat"})
                for name, value in scores.items()
            ]
        },
    )
    text = "Model,Prompt,MMLU,GSM8K,HellaSwag\nHeron-7B,dialogue,45.3,14.6,71.2\n"
    text += "Wren-7B,dialogue,1.5,2.5,3.5\n"
    findings = Tracker(tmp_path).check(text=text, columns={"Prompt": "config"})
    assert list(select_findings(findings, "mismatch")) == [("Heron-7B", "HellaSwag")]


def test_a_setting_that_names_a_tracked_split_is_compared_with_that_split(tmp_path):
    scores = {"96": "0.174", "192": "0.221"}
    store(
        tmp_path,
        {
            "one": [
                claim("Heron", value, "Owls", "MSE", split=split) for split, value in scores.items()
            ]
        },
    )
    text = "Dataset,Model,Steps,MSE\nOwls,Heron,96,0.174\nOwls,Heron,192,0.212\n"
    findings = Tracker(tmp_path).check(text=text, columns={"Steps": "config"})
    assert [(f["kind"], f["split"]) for f in findings] == [("mismatch", "192"), ("confirmed", "96")]
