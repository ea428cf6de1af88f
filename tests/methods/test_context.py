"""Identity from columns, citations and scores, and the facts that a method's results share."""

from datetime import date

import pytest
from support.stores import claim, query, store

from sota_tracker import Tracker
from sota_tracker.errors import SotaError
from sota_tracker.records import CatalogModel, Document, Reading
from sota_tracker.scrapers.dispatch import scrape


def list_scores(name, *values, **fields):
    return [claim(name, value, dataset=f"Set {n}", **fields) for n, value in enumerate(values)]


def cite(title, arxiv_id):
    url = f"https://arxiv.org/abs/{arxiv_id}"
    return {"origin_paper_url": url, "details": {"cited_title": title}}


SOURCES = {
    "a": [
        claim("Detector", 46.1, config={"Backbone": "Swin-T"}),
        claim("Detector", 52.3, config={"Backbone": "Swin-L"}),
        claim("Tracker", 31.5, config={"backbone": "R50"}),
        claim("Lm", 35.1, parameters=6.7e9),
        claim("Lm", 46.9, parameters=13e9),
        claim("Fusion", 71.8, **cite("Fusion: a simple framework", "2205.00001")),
        claim("acme/widget-2", 11.1),
        claim("alice/tuned-7b", 12.1),
        claim("gpt-4-0314", 13.1),
        *list_scores("Orca-13B-Base", 61.2, 33.4),
        *list_scores("Zeta", 21.2, 23.4),
        *list_scores("Yi-9B", 41.2, 43.4),
        claim("distil-acme/distil-large", 17.1),
        claim("Segmenter", 51.1, config={"Backbone": "MiT-B5"}),
        claim("Segmenter", 37.4, config={"Backbone": "MiT-B0"}),
        claim("acme/finder-resnet-50", 22.1),
        claim("Depth-L", 18.1, config={"Encoder": "ViT-L"}),
        claim("Probe", 19.1, config={"Arch.": "ViT-B"}),
        claim("Probe", 19.2, config={"Arch.": "ViT-L"}),
        claim("Whisper", 20.1, config={"Size": "tiny"}),
        claim("Whisper", 20.2, config={"Size": "large-v2"}),
        claim("Claude Sonnet-4", 91.5, dataset="Tied", config={"shots": "0"}),
    ],
    "b": [
        claim("Detector", 52.3),
        claim("Tracker", 77.7, dataset="Other"),
        claim("Lm-7B", 35.9),
        claim("Fusion", 72.9, **cite("Fusion: multi-task sensing", "2205.00002")),
        claim("Widget 2", 11.2),
        claim("bob/tuned-7b", 12.2),
        claim("GPT-4 (Mar 2023)", 13.2),
        *list_scores("Orca 13B", 61.2, 33.4, organisation="Acme", open_weights=True),
        *list_scores("Zeta-mini", 21.2, 23.4),
        *list_scores("Yi-9B via API", 41.2, 43.4),
        claim("Large", 17.2),
        claim("Segmenter-B5", 51.1),
        claim("Segmenter-B1", 37.4),
        claim("Finder-R50", 22.2),
        claim("Depth (ViT-L)", 18.2),
        claim("Probe (ViT-L)", 19.3, config={"Architecture": "Dense"}),
        claim("openai/whisper-large-v2", 20.3),
        claim("Claude4 Sonnet", 91.5, dataset="Tied", config={"shots": "5"}),
    ],
    "c": [
        claim("Detector (Swin-T)", 46.2),
        claim("Fusion", 72.9),
        claim("tuned-7b", 12.3),
        claim("Qwen3-8B", 14.1, details={"group": "Base models"}),
        claim("Qwen3-8B", 14.2, dataset="Other", details={"heading": "Pre-trained models"}),
        claim("Orca-13B-Chat", 15.1),
        claim("Gemma 3 27B", 16.1, details={"group": "Instruction-tuned models"}),
        claim("gemma-3-27b-it", 16.2, dataset="Other"),
    ],
}


@pytest.fixture(scope="module")
def workspace(tmp_path_factory):
    directory = tmp_path_factory.mktemp("identity")
    store(directory, SOURCES)
    return directory


@pytest.fixture(scope="module")
def method_ids(workspace):
    rows = query(workspace, "SELECT source, value, method_id FROM results")
    return {(source, value): method_id for source, value, method_id in rows}


@pytest.mark.parametrize(
    ("left", "right", "is_same"),
    [
        pytest.param(("a", 46.1), ("a", 52.3), False, id="two backbones"),
        pytest.param(("a", 46.1), ("c", 46.2), True, id="backbone in the name"),
        pytest.param(("a", 52.3), ("b", 52.3), True, id="backbone from an equal score"),
        pytest.param(("a", 31.5), ("b", 77.7), True, id="only backbone"),
        pytest.param(("a", 35.1), ("a", 46.9), False, id="two sizes"),
        pytest.param(("a", 35.1), ("b", 35.9), True, id="size in the name"),
        pytest.param(("a", 71.8), ("b", 72.9), False, id="two papers"),
        pytest.param(("b", 72.9), ("c", 72.9), True, id="paper from an equal score"),
        pytest.param(("a", 11.1), ("b", 11.2), True, id="only owner"),
        pytest.param(("a", 12.1), ("b", 12.2), False, id="two owners"),
        pytest.param(("a", 12.1), ("c", 12.3), False, id="ambiguous owner"),
        pytest.param(("a", 13.1), ("b", 13.2), True, id="partial dates"),
        pytest.param(("a", 61.2), ("b", 61.2), True, id="variant from equal scores"),
        pytest.param(("a", 21.2), ("b", 21.2), False, id="tier despite equal scores"),
        pytest.param(("a", 41.2), ("b", 41.2), True, id="remark"),
        pytest.param(("a", 17.1), ("b", 17.2), False, id="part of an account name"),
        pytest.param(("c", 16.1), ("c", 16.2), True, id="variant from a heading"),
        pytest.param(("c", 14.1), ("c", 14.2), True, id="variant from a section heading"),
        pytest.param(("a", 22.1), ("b", 22.2), True, id="only owner, with a backbone"),
        pytest.param(("a", 51.1), ("b", 51.1), True, id="backbone abbreviated to its size"),
        pytest.param(("a", 37.4), ("b", 37.4), False, id="other size despite an equal score"),
        pytest.param(("a", 18.1), ("b", 18.2), True, id="size in the name and the backbone"),
        pytest.param(("a", 19.1), ("a", 19.2), False, id="two architectures"),
        pytest.param(("a", 19.2), ("b", 19.3), True, id="architecture in the name"),
        pytest.param(("a", 20.1), ("a", 20.2), False, id="two size words"),
        pytest.param(("a", 20.2), ("b", 20.3), True, id="size word in the name"),
    ],
)
def test_context_joins_and_separates_methods(method_ids, left, right, is_same):
    assert (method_ids[left] == method_ids[right]) is is_same


def test_registered_name_keeps_its_id_and_any_spelling_finds_it(workspace, method_ids):
    assert method_ids["b", 41.2] == "yi-9b"
    assert Tracker(workspace).compare(methods=["01-ai/yi-9b", "zeta"]).boards


def test_method_tied_with_itself_leads_once(workspace):
    assert query(workspace, "SELECT leader, ranked FROM boards WHERE dataset = 'Tied'") == [
        ("Claude4 Sonnet", 2)
    ]


@pytest.mark.parametrize(
    ("heading", "is_kept"),
    [("Pre-trained models", True), ("Base and instruct models", False), ("Results", False)],
)
def test_section_heading_gives_the_variant(heading, is_kept):
    text = f"## {heading}\n#\n| Model | MMLU |\n|-|-|\n| Llama 4 Scout | 79.6 |\n| Net | 70.1 |\n"
    claims = scrape(Document("https://example.org/card.md", text.encode())).claims
    headings = [each.entrant.details.get("heading") for each in claims]
    assert headings == [heading if is_kept else None, None]


def test_facts_are_shared_and_why_gives_the_evidence(workspace):
    tracker = Tracker(workspace)
    rows = tracker.query("FROM results WHERE value = 61.2 ORDER BY source")
    assert {(r["display_name"], r["organisation"], r["open_weights"]) for r in rows} == {
        ("Orca-13B-Base", "Acme", True)
    }
    steps = {step["step"]: step["text"] for step in tracker.why(rows[1]["result_id"])["steps"]}
    assert 'equal those of "Orca-13B-Base" on 2 boards' in steps["identity"]
    assert "size 13B (name)" in steps["facts"]


def test_identity_does_not_depend_on_the_order_of_runs(workspace, tmp_path):
    for name in reversed(SOURCES):
        store(tmp_path, {name: SOURCES[name]})
    for sql in (
        "FROM methods ORDER BY ALL",
        "SELECT result_id, method_id, display_name, parameters, rank FROM results ORDER BY ALL",
    ):
        assert query(tmp_path, sql) == query(workspace, sql)


def test_each_fact_comes_from_the_strongest_basis(tmp_path):
    (tmp_path / "sota.toml").write_text(
        'corrections = [{method = "llama 2 7b", parameters = "6.74B", reason = "Counted."}]'
    )
    stated = {"parameters": 6e9, "organisation": "Facebook", "open_weights": False}
    store(tmp_path, {"paper": [claim("Llama-2-7B", 45.3, **stated), claim("LLaMA2 7B int4", 44.1)]})
    model = CatalogModel(
        names=("meta-llama/Llama-2-7b-hf",), open_weights=True, release_date=date(2023, 7, 18)
    )
    store(tmp_path, {"catalog": Reading(models=[model])})
    store(tmp_path, {"catalog": Reading(empty_because="It is an error page.")})
    bases = "parameters_basis, open_weights_basis, organisation_basis, license_basis"
    assert query(tmp_path, f"SELECT DISTINCT {bases} FROM methods") == [
        ("correction", "catalog", "source", "registry")
    ]
    assert query(
        tmp_path, "SELECT DISTINCT parameters, open_weights, release_date, correction FROM results"
    ) == [(6.74e9, True, date(2023, 7, 18), None)]


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ('method = "A", parameters = 8', "number of parameters"),
        ('dataset = "MMLU", open_weights = true', "set method"),
    ],
)
def test_invalid_fact_correction_names_the_cause(tmp_path, keys, message):
    (tmp_path / "sota.toml").write_text(f'corrections = [{{{keys}, reason = "r"}}]')
    with pytest.raises(SotaError, match=message):
        Tracker(tmp_path).workspace.settings()
