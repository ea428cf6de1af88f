import io
import json
import zipfile
from pathlib import Path

import pytest
from support.saved import read_saved, triples

from sota_tracker import Tracker
from sota_tracker.errors import SotaError
from sota_tracker.records.sources import Source
from sota_tracker.registry.registry import get_builtin_registry
from sota_tracker.scrapers.catalog import load_catalog, resolve_source

AIDER = """\
- {dirname: a, test_cases: 225, model: kestrel, edit_format: diff, pass_rate_1: 20.4,
   pass_rate_2: 35.6, user_asks: 13, total_cost: 0.0000}
- {dirname: b, test_cases: 224, model: heron, edit_format: whole, pass_rate_1: 1.5,
   pass_rate_2: 3.6, user_asks: 36, total_cost: 0.32}
"""
ALPACA = """\
name,length_controlled_winrate,win_rate,avg_length,link,samples,filter
NullModel (adversarial),86.4,76.9,872,,,community
Kestrel,50.5,40.5,2049,,,verified
"""
ASR = """\
model_id,Average,RTFx,Model size (B),earnings21,tedlium
acme/kestrel,5.5,-1,-1,6.5,4.5
acme/heron,7.5,300.5,2,8.5,6.5
"""
EPOCH = """\
Model version,Wing score,Release date,Organization,Training compute (FLOP),Shots,Median cost
kestrel,0.75,2025-08-05,Acme,4.9e24,5,12.5
heron,0.5,2025-01-05,Acme,,0,3.5
"""


def test_catalog_lists_sixty_captured_sources_with_licence_size_and_how_each_was_checked(sota):
    entries = json.loads(sota("catalog", "--format", "json").stdout)
    assert sum(entry["checked"] == "capture" for entry in entries) >= 60
    assert all(entry["licence"] and entry["size"] for entry in entries)
    assert {entry["checked"] for entry in entries} == {"capture", "documentation"}


def test_docs_name_every_source():
    manual = (Path(__file__).parents[2] / "docs/catalog.md").read_text()
    assert [name for name in load_catalog() if f"`{name}`" not in manual] == []


def test_every_entry_with_results_declares_its_expectations():
    entries = [e for e in load_catalog().values() if e.scraper != "model-catalog"]
    assert [e.title for e in entries if not e.expect.update_days] == []
    assert all(e.expect.min_results or "rss." in e.location for e in entries)


def test_no_entry_gives_a_direction_to_files_that_it_does_not_list():
    for name, entry in load_catalog().items():
        if entry.release or "codeload" in entry.location or entry.location.endswith(".zip"):
            rules = [rule for key, rule in entry.columns.items() if "*" in key or key[0] == "#"]
            assert not any(getattr(pins, "direction", None) for pins in (entry, *rules)), name


def test_preset_adds_its_entries_once(tmp_path):
    tracker = Tracker(tmp_path)
    tracker.workspace.settings_file.touch()
    assert {"timm", "mmdetection", "mmmu"} <= set(tracker.add_preset("vision"))
    assert "mmmu" not in tracker.add_preset("multimodal")
    with pytest.raises(SotaError, match="Choose one of: agents, forecasting"):
        tracker.add_preset("visoin")


@pytest.mark.parametrize("own", [{"location": "copy.yml"}, {"filter": {"model": ["kestrel"]}}])
def test_part_of_an_entry_need_not_meet_its_expectations(own):
    expect = resolve_source(Source(catalog="aider", **own)).expect
    assert (expect.boards, expect.min_results, expect.update_days) == ([], 0, 365)


def test_declared_missing_marker_is_no_result():
    reading = read_saved("saved.yml", AIDER)
    costs = {(m, value) for m, metric, value in triples(reading) if metric == "Total cost"}
    assert costs == {("heron", 0.32)}
    assert {claim.measure.dataset for claim in reading.claims} == {"Aider Polyglot"}
    assert "user_asks" not in {claim.measure.metric for claim in reading.claims}


def test_adversarial_row_is_kept_unranked():
    claims = read_saved("download.csv", ALPACA).claims
    assert {c.entrant.method: bool(c.entrant.unranked_reason) for c in claims} == {
        "NullModel (adversarial)": True,
        "Kestrel": False,
    }


@pytest.mark.parametrize("saved", [ASR, ASR.replace(",", ";").replace(".", ",")])
def test_saved_copy_is_recognised_under_any_name_and_separator(saved):
    reading = read_saved("download.csv", saved)
    kestrel = [claim for claim in reading.claims if claim.entrant.method == "acme/kestrel"]
    assert [(c.value, c.measure.direction) for c in kestrel] == [
        (5.5, "lower"),
        (6.5, "lower"),
        (4.5, "lower"),
    ]
    assert kestrel[0].entrant.parameters is None
    assert reading.licence == "Apache-2.0"


def test_new_file_of_a_known_source_gives_its_headline_score():
    assert triples(read_saved("owl_external.csv", EPOCH)) == {
        ("kestrel", "Wing score", 0.75),
        ("heron", "Wing score", 0.5),
    }


def test_users_pins_outrank_the_catalogs():
    claims = read_saved("download.csv", ASR, dataset="Mine", direction="higher").claims
    assert {
        (c.measure.dataset, c.measure.direction, c.measure.direction_stated_by) for c in claims
    } == {("Mine", "higher", "user")}


def test_pin_on_one_column_leaves_the_catalogs_other_directions_as_they_were():
    claims = read_saved("download.csv", ASR, columns={"RTFx": {"direction": "lower"}}).claims
    by_user = {c.measure.metric for c in claims if c.measure.direction_stated_by == "user"}
    assert by_user == {"RTFx"}


def test_words_of_a_known_header_elsewhere_in_a_file_do_not_recognise_it():
    text = "Model,F1,Notes\nKestrel,81.5,RTFx\nHeron,79.5,earnings21 and tedlium\n"
    assert read_saved("mine.csv", text).licence is None


def test_source_named_from_the_catalog_keeps_its_own_settings():
    source = resolve_source(Source(catalog="aider", location="copy.yml", page_budget=3))
    assert (source.location, source.page_budget, source.licence) == ("copy.yml", 3, "Apache-2.0")
    assert source.more_locations == []


def test_misspelt_catalog_name_gets_a_suggestion():
    with pytest.raises(SotaError, match='Did you mean "livebench"'):
        resolve_source(Source(catalog="livebnch"))


@pytest.mark.parametrize(
    ("name", "capture"),
    [
        ("aider", "feeds/aider/polyglot_leaderboard.yml"),
        ("alpaca-eval", "feeds/alpaca-eval/weighted_alpaca_eval_gpt4_turbo_leaderboard.csv"),
        ("bfcl", "feeds/bfcl/data_overall.csv"),
        ("bird", "html/bird-leaderboard.html"),
        ("epoch-ai", "feeds/epoch-ai/hle_external.csv"),
        ("hotpotqa", "html/hotpotqa-leaderboard.html"),
        ("livebench", "feeds/livebench/table_2026_01_08.csv"),
        ("lmarena-csv", "feeds/lmarena-csv/lmarena_text.csv"),
        ("mathvista", "html/mathvista-leaderboard.html"),
        ("mu-shroom", "feeds/mu-shroom/iou_rankings.md"),
        ("nlp-progress", "markdown/nlp-progress_text_classification.md"),
        ("open-asr", "feeds/open-asr/en_shortform.csv"),
        ("shroom-visions", "shared-task/shroom-visions-2026.md"),
        ("squad", "html/squad-leaderboard.html"),
        ("vectara", "markdown/vectara_hallucination_leaderboard.md"),
        ("wmt", "feeds/wmt/automatic-scores.tsv"),
    ],
)
def test_real_capture_is_recognised_from_its_content(corpus, name, capture):
    reading = read_saved("download" + Path(capture).suffix, (corpus / capture).read_bytes())
    assert reading.title == load_catalog()[name].title
    assert reading.claims


def zipped(*files):
    with zipfile.ZipFile(saved := io.BytesIO(), "w") as archive:
        for name, content in files:
            archive.writestr(name, content)
    return saved.getvalue()


APACHE, NON_COMMERCIAL = ("asr.csv", ASR), ("alpaca.csv", ALPACA)
UNLICENSED = ("mine.csv", "Model,F1\nKestrel,81.5\n")


@pytest.mark.parametrize(
    ("files", "licence"),
    [
        ([APACHE, NON_COMMERCIAL], "differs by file (Apache-2.0; CC-BY-NC-4.0)"),
        ([UNLICENSED, APACHE], "differs by file (Apache-2.0; not stated)"),
        ([APACHE, ("aider.yml", AIDER), ("notes.md", "No table here.")], "Apache-2.0"),
        ([UNLICENSED], None),
        (
            [("inner.zip", zipped(APACHE, UNLICENSED)), NON_COMMERCIAL],
            "differs by file (Apache-2.0; CC-BY-NC-4.0; not stated)",
        ),
    ],
)
def test_archive_has_the_licences_of_all_its_files_with_results(files, licence):
    assert read_saved("all.zip", zipped(*files)).licence == licence


def test_measured_detail_tells_namesakes_apart_without_becoming_a_protocol():
    claims = read_saved("download.csv", ALPACA + "Kestrel,50.1,40.1,2051,,,community\n").claims
    runs = {claim.config.get("run") for claim in claims}
    assert runs == {None, "avg_length 2049", "avg_length 2051"}
    assert {key for claim in claims for key in claim.config} == {"judge", "run"}
    assert get_builtin_registry().setting("run", "avg_length 2049").kind == "descriptive"
