"""Documents with the headers and fields of their upstreams. The names and scores are made up."""

import io
import json
import tarfile

import pyarrow
import pyarrow.parquet
import pytest
from support.feeds import mteb_entry, mteb_task, read, scores, swe_boards, swe_row

from sota_tracker.records import Document
from sota_tracker.records.sources import Source
from sota_tracker.scrapers.catalog import resolve_source
from sota_tracker.scrapers.dispatch import scrape

EPOCH_COLUMNS = "Release date,Organization,Country,Training compute (FLOP),Training compute notes"


def read_entry(name, url, content):
    content = content if isinstance(content, bytes) else content.encode()
    definition = resolve_source(Source(catalog=name))
    reading = scrape(Document(url, content, definition=definition))
    reading.claims = list(reading.claims)
    return reading


def build_archive(files):
    with tarfile.open(fileobj=(buffer := io.BytesIO()), mode="w:gz") as archive:
        for name, text in files.items():
            member = tarfile.TarInfo(f"repository-main/{name}")
            member.size = len(text.encode())
            archive.addfile(member, io.BytesIO(text.encode()))
    return buffer.getvalue()


def build_epoch_file(score_header, extra_header="Name", extra_cell=""):
    rows = (
        f"{name},{score},2026-02-05,Acme,,,,{extra_cell}"
        for name, score in (("kestrel", 0.12), ("heron", 0.15))
    )
    return f"Model version,{score_header},{EPOCH_COLUMNS},{extra_header}\n" + "\n".join(rows)


@pytest.mark.parametrize(
    ("file", "header", "dataset", "direction", "licence"),
    [
        ("btf3_external.csv", "Pooled score", "BTF-3", "lower", "not stated"),
        ("osworld_2_external.csv", "Binary accuracy", "OSWorld 2.0", "higher", "not stated"),
        ("ebr_bench.csv", "mean_score", "EBR-bench", "higher", "CC-BY-4.0"),
        ("btf4_external.csv", "Pooled score", "btf4", "unknown", "not stated"),
    ],
)
def test_epoch_file_has_a_direction_and_licence_only_if_listed(
    file, header, dataset, direction, licence
):
    reading = read(file, build_epoch_file(header))
    [measure] = {claim.measure for claim in reading.claims}
    assert (measure.dataset, measure.split, measure.direction) == (dataset, None, direction)
    assert reading.licence == licence
    assert all(bool(c.entrant.unranked_reason) == (direction == "unknown") for c in reading.claims)


def test_epoch_archive_gives_its_index_and_leaves_out_derived_tables():
    archive = build_archive({
        "epoch_capabilities_index/eci_scores.csv":
        "Model,Display name,eci,eci_ci_low,eci_ci_high,date,Organization\n"
        "Kestrel,Kestrel,150.5,148,152,2026-08-01,Acme\nHeron,Heron,140.5,138,142,2026-03-01,Acme\n",
        "epoch_capabilities_index/edi_scores.csv":
        "benchmark_name,is_anchor,benchmark_release_date,edi\n"
        "Alpha,False,2025-01-01,130.5\nBeta,True,2025-02-01,120.5\n",
        "epoch_capabilities_index/eci_bootstraps.json": '{"num_samples": 500}',
        "benchmark_metadata.csv": "benchmark,in_eci,source_file,score_column,scale\n"
        "Alpha,True,a.csv,Score,1.0\nBeta,True,b.csv,Score,0.01\n",
    })  # fmt: skip
    claims = read_entry("epoch-ai", "https://epoch.example/benchmark_data.zip", archive).claims
    assert [(c.entrant.method, c.measure.dataset, c.value, c.ci_low) for c in claims] == [
        ("Kestrel", "Epoch Capabilities Index", 150.5, 148),
        ("Heron", "Epoch Capabilities Index", 140.5, 138),
    ]


def test_apex_errors_in_points_take_the_scale_of_their_fractions():
    text = build_epoch_file("Pass@1 score", "Pass@1 Standard Error", "3.6")
    assert [c.stderr for c in read("apex_agents_external.csv", text).claims] == pytest.approx(
        [0.036] * 2
    )


def test_livebench_costs_are_not_taken_for_scores():
    text = (
        "model,AMPS_Hard,plot_unscrambling,tablereformat\nkestrel,1.5,2.5,3.5\nheron,0.5,0.7,0.9\n"
    )
    assert {c.measure.direction for c in read("cost_2026_06_25.csv", text).claims} <= {"unknown"}


def test_open_asr_current_file_keeps_cleaned_sets_apart_and_unranks_a_partial_average():
    text = (
        "model,avg,RTFx,License,Size (B),# Languages,"
        "AMI-Cleaned WER,LS Clean WER,LS Clean RTFx,AMI WER\n"
        "lab/kestrel,5.0,900,mit,0.6,1,8.5,1.5,950,11.5\n"
        "lab/heron,6.0,300,mit,2,25,9.5,2.5,320,\n"
        "lab/owl,1.2,-1,Proprietary,,99,,1.2,-1,\n"
    )
    claims = read("english_short_latest.csv", text).claims
    assert {(c.measure.dataset, c.measure.metric, c.measure.direction) for c in claims} == {
        ("Open ASR Leaderboard", "Average WER", "lower"),
        ("Open ASR Leaderboard", "RTFx", "higher"),
        ("AMI-Cleaned", "WER", "lower"),
        ("AMI", "WER", "lower"),
        ("LibriSpeech", "WER", "lower"),
    }
    unranked = [(c.value, c.entrant.unranked_reason) for c in claims if c.entrant.unranked_reason]
    assert unranked == [(1.2, "its average lacks AMI-Cleaned WER")]


def test_swe_bench_runs_of_the_maintainers_keep_their_scaffold_and_are_official():
    own = {"agent": "mini-SWE-agent", "model_display": "Kestrel", "checked": False}
    rows = [
        swe_row("Kestrel (high)", 70.0, **own, **{"mini-swe-agent_version": "2.0.0"}),
        swe_row("Kestrel", 60.0, **own),
        swe_row("Talon v2 x Kestrel", 65.0, agent="Talon", model_display="Kestrel", checked=False),
    ]
    claims = read("leaderboards.json", swe_boards(Verified=rows)).claims
    assert [(c.entrant.method, c.entrant.provenance) for c in claims] == [
        ("mini-SWE-agent + Kestrel (high)", "official"),
        ("mini-SWE-agent + Kestrel", "self_reported"),
        ("Talon v2 x Kestrel", "self_reported"),
    ]


def test_mathvista_testmini_is_read_from_its_script():
    rows = {
        "1": {"Model": "Kestrel 🥇", "ALL": 85.2, "FQA": 87.7},
        "2": {"Model": "Heron", "ALL": 80.3, "FQA": "-"},
    }
    reading = read_entry(
        "mathvista", "https://site.example/model_scores.js", f"score_table = {json.dumps(rows)}"
    )
    assert scores(reading) == {
        ("Kestrel", "MathVista", "testmini", "Accuracy"): 85.2,
        ("Kestrel", "MathVista", "FQA testmini", "Accuracy"): 87.7,
        ("Heron", "MathVista", "testmini", "Accuracy"): 80.3,
    }


def test_mteb_experiment_belongs_to_its_model():
    [claim] = read(
        "lab__net/0123abc/experiments/dim_256/SciFact.json", mteb_task(test=[mteb_entry(0.7)])
    ).claims
    assert (claim.entrant.method, claim.config["experiment"]) == ("lab/net", "dim_256")


@pytest.mark.parametrize(("datasets", "expected"), [([], [0.7, 0.6, 0.5]), (["sts17"], [0.5, 0.4])])
def test_mteb_parquet_keeps_other_languages_only_under_a_filter(datasets, expected):
    def categorical(*values):
        return pyarrow.array(values, pyarrow.large_string()).dictionary_encode()

    languages = [["eng-Latn"]] * 3 + [["eng-Latn", "deu-Latn"]]
    table = pyarrow.table({
        "model_name": categorical(*["lab/net"] * 4),
        "model_revision": ["0123abc"] * 4,
        "task_name": categorical("SciFact", "SciFact", "STS17", "STS17"),
        "split": categorical(*["test"] * 4),
        "language": pyarrow.array(languages, pyarrow.large_list(pyarrow.large_string())),
        "subset": categorical("default", "default", "en-en", "en-de"),
        "score": [0.7, 0.6, 0.5, 0.4],
        "_experiment_id": ["", "dim_256", "", ""],
        "is_public": [True] * 4,
    })  # fmt: skip
    pyarrow.parquet.write_table(table, buffer := io.BytesIO())
    claims = read(
        "train-00000-of-00004.parquet", buffer.getvalue(), filter={"dataset": datasets}
    ).claims
    assert [claim.value for claim in claims] == expected
    assert claims[-1].locator == f"row {4 if datasets else 3}, column score"
    assert [c.value for c in claims if "experiment" in c.config] == ([] if datasets else [0.6])


def test_mteb_parquet_names_the_same_metric_as_a_task_file():
    tasks = ["SciFact", "HotpotQA", "STSBenchmark", "UnlistedTask"]
    row = {"model_name": "lab/net", "split": "test", "subset": "default", "score": 0.7}
    rows = [row | {"task_name": t, "language": ["eng-Latn"], "is_public": True} for t in tasks]
    pyarrow.parquet.write_table(pyarrow.Table.from_pylist(rows), buffer := io.BytesIO())
    measures = [claim.measure for claim in read("train.parquet", buffer.getvalue()).claims]
    entry = {"hf_subset": "default", "ndcg_at_10": 0.7, "main_score": 0.7}
    task_file = json.dumps({"task_name": "SciFact", "scores": {"test": [entry]}})
    [claim] = read("lab__net/0123abc/SciFact.json", task_file).claims
    assert (measures[0].metric, measures[0].unit) == (claim.measure.metric, claim.measure.unit)
    assert [m.metric for m in measures[1:]] == ["ndcg_at_10", "cosine_spearman", "main_score"]


def test_hub_listing_gives_shards_a_key_without_their_count():
    listing = json.dumps([
        {"type": "file", "path": "data/train-00000-of-00004.parquet"},
        {"type": "file", "path": "data/README.md"},
    ])  # fmt: skip
    [link] = read_entry(
        "mteb", "https://hub.example/api/datasets/mteb/results/tree/main/data", listing
    ).links
    root = "https://hub.example/datasets/mteb/results/resolve/main/data"
    assert link.url == f"{root}/train-00000-of-00004.parquet"
    assert link.context == {"stable_url": f"{root}/train-00000.parquet"}


def test_openmmlab_archive_gives_only_its_configs_on_their_default_split():
    metafile = """
Collections: [{Name: Kestrel, Paper: {URL: "https://example.org/paper"}}]
Models:
  - Name: kestrel_r50
    In Collection: Kestrel
    Results: {Dataset: ADE20K, Metrics: {mIoU: 41.5, mIoU(ms+flip): 42.5}}
  - Name: kestrel_r101
    Results: [{Dataset: "# ResNet backbone", Metrics: {mIoU: 77.0}}]
"""
    archive = build_archive(
        {"configs/kestrel/metafile.yaml": metafile, "tests/metafile.yml": metafile}
    )
    reading = read_entry("mmsegmentation", "https://code.example/main", archive)
    assert [(c.measure.split, c.measure.metric, c.value, c.config) for c in reading.claims] == [
        ("val", "mIoU", 41.5, {}),
        ("val", "mIoU", 42.5, {"inference": "ms+flip"}),
    ]
    assert reading.skips["no dataset name"] == 1


def test_openmmlab_keypoint_ap_is_not_box_ap():
    results = "{Task: Body 2D Keypoint, Dataset: COCO, Metrics: {AP: 0.75}}"
    [claim] = read("coco.yml", f"Models:\n- {{Name: kestrel, Results: [{results}]}}").claims
    assert claim.measure.metric == "Keypoint AP"


@pytest.mark.parametrize(
    ("filename", "key", "expected"),
    [
        ("kestrel_mpii.yml", "Mean", ("PCKh@0.5", None, "higher")),
        ("kestrel_mpii.yml", "Mean@0.1", ("PCKh@0.1", None, "higher")),
        ("kestrel_body8-coco.yml", "Mean@0.1", ("PCK@0.1", None, "higher")),
        ("kestrel_crowdpose.yml", "AP (H)", ("Keypoint AP", "test / hard", "higher")),
        ("kestrel_wflw.yml", "NME blur", ("NME blur", None, "lower")),
        ("kestrel_unlisted.yml", "Mean", ("Mean", None, "unknown")),
    ],
)
def test_mmpose_entry_gives_each_key_its_metric_and_direction(filename, key, expected):
    results = {"Task": "Body 2D Keypoint", "Dataset": "Poses", "Metrics": {key: 0.75}}
    metafile = f"Models:\n- {{Name: kestrel, Results: {json.dumps(results)}}}"
    archive = build_archive({f"configs/{filename}": metafile})
    [claim] = read_entry("mmpose", "https://code.example/main", archive).claims
    assert (claim.measure.metric, claim.measure.split, claim.measure.direction) == expected


def test_timm_parameter_counts_are_in_millions():
    text = (
        "model,img_size,top1,param_count\nkestrel.in1k,448,90.5,305.5\nheron.in1k,224,80.5,22.5\n"
    )
    claims = read_entry("timm", "https://code.example/results-imagenet.csv", text).claims
    assert [claim.entrant.parameters for claim in claims] == [305.5e6, 22.5e6]


def test_gift_eval_unranks_a_model_that_declares_leakage():
    results = (
        "dataset,model,eval_metrics/MASE[0.5],eval_metrics/mean_weighted_sum_quantile_loss\n"
        "m4/A/short,x,3.5,0.1\n"
    )
    files = {}
    for name, leakage in (("Kestrel", "No"), ("Heron", "Yes")):
        files[f"results/{name}/all_results.csv"] = results
        files[f"results/{name}/config.json"] = json.dumps(
            {"model": name, "testdata_leakage": leakage}
        )
    claims = read_entry("gift-eval", "https://code.example/main", build_archive(files)).claims
    assert {(c.measure.metric, c.measure.direction) for c in claims} == {
        ("MASE", "lower"),
        ("CRPS", "lower"),
    }
    assert {c.entrant.method for c in claims if c.entrant.unranked_reason} == {"Heron"}


def test_mmmu_separates_its_benchmarks_and_marks_who_measured():
    rows = [
        {"info": {"name": "Expert", "type": "human_expert"}, "validation": {"overall": "88.6"}},
        {
            "info": {"name": "Kestrel", "size": "7B"},
            "pro": {"overall": "50.5", "vision": "-", "source": "author"},
        },
    ]
    human, model = read("leaderboard_data.json", {"leaderboardData": rows}).claims
    assert (human.measure.dataset, human.measure.split) == ("MMMU", "val")
    assert human.entrant.unranked_reason
    assert (model.measure.dataset, model.entrant.provenance) == ("MMMU-Pro", "self_reported")


def test_tau_bench_follows_current_submissions_and_keeps_the_user_simulator():
    manifest = {
        "submissions": ["a&b_2026"],
        "legacy_submissions": ["old"],
        "voice_submissions": ["v"],
    }
    [link] = read("submissions/manifest.json", manifest).links
    assert link.url.endswith("/submissions/a%26b_2026/submission.json")
    submission = {
        "model_name": "Kestrel",
        "submitting_organization": "Acme",
        "reasoning_effort": "high",
        "results": {"airline": None, "retail": {"pass_1": 80.5, "pass_2": None, "cost": 0.3}},
        "methodology": {"user_simulator": "heron"},
    }
    reading = read("submission.json", submission)
    assert scores(reading) == {("Kestrel (high)", "τ²-bench", "retail", "pass^1"): 80.5}
    assert reading.claims[0].config == {"user_simulator": "heron"}


def test_each_listed_table_takes_its_own_pins_and_others_are_not_read():
    table = "\n\n| Model | F1 |\n|---|---|\n| Kestrel | 81.5 |\n| Heron | 79.5 |\n\n"
    page = f"## First{table}## Second{table}## Third{table}"
    claims = read(
        "page.md", page, tables={"First": {"dataset": "Alpha"}, "Third": {"dataset": "Gamma"}}
    ).claims
    assert [claim.measure.dataset for claim in claims] == ["Alpha"] * 2 + ["Gamma"] * 2
