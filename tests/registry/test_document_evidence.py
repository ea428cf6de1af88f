"""A table's benchmark, task and provenance come from its whole document."""

import pytest
from support.pages import html, markdown, meanings, pipes

DETECTORS = pipes("Model|mAP", "Alpha-S|41.2", "Beta-L|52.5")
MENTIONS = "We evaluate on COCO. Download COCO first. Backbones are pre-trained on ImageNet."


def get_labels(reading):
    return {(m.dataset, m.metric, m.dataset_inferred) for m in meanings(reading)}


def test_benchmark_is_taken_from_distant_text_if_its_schema_fits():
    reading = markdown("# Alpha", "## Legacy models", DETECTORS, "## Usage", MENTIONS)
    assert get_labels(reading) == {("COCO", "Box AP", True)}


@pytest.mark.parametrize(
    ("heading", "table", "text"),
    [
        ("## Birdsong", DETECTORS, MENTIONS),
        ("## Models on our private dataset", DETECTORS, MENTIONS),
        ("## Models", pipes("Model|BLEU", "Alpha-S|41.2", "Beta-L|52.5"), MENTIONS),
        ("## Models", DETECTORS, f"{MENTIONS} We also use CrowdHuman. Download CrowdHuman."),
    ],
)
def test_no_benchmark_is_inferred_against_the_evidence(heading, table, text):
    reading = markdown("# Alpha", heading, table, "## Usage", text)
    assert [meaning.identified for meaning in meanings(reading)] == [False, False]


@pytest.mark.parametrize("heading", ["ImageNet-22K trained models", "ImageNet-21K"])
def test_training_data_is_config_and_not_the_benchmark(heading):
    table = pipes("Model|Top-1", "Alpha-S|84.2", "Beta-L|87.5")
    text = "Evaluate on ImageNet-1K. Download ImageNet-1K first."
    reading = markdown("# Alpha", f"## {heading}", table, "## Usage", text)
    assert get_labels(reading) == {("ImageNet", "Top-1 Accuracy", True)}
    assert reading.claims[0].config["pretraining data"] == heading.split()[0]


@pytest.mark.parametrize(
    ("title", "heading", "task"),
    [
        ("Alpha", "Results", "Object Detection"),
        ("Alpha", "Segmentation", "Instance Segmentation"),
        ("Alpha: fast keypoint detection", "Results", "Pose Estimation"),
        ("Alpha: fast keypoint detection", "Object detection", "Object Detection"),
    ],
)
def test_nearest_text_selects_the_task(title, heading, task):
    reading = markdown(f"# {title}", f"## {heading}", "### COCO", DETECTORS)
    assert {meaning.task for meaning in meanings(reading)} == {task}


@pytest.mark.parametrize("caption", ["Last updated: {}", "Standings as of {}", "Weekly run ({})"])
def test_date_in_a_caption_names_no_board(caption):
    rows = "<tr><th>Model<th>Accuracy<tr><td>Alpha<td>71.2<tr><td>Beta<td>64.5"
    pages = (
        html(f"<h1>Zorbix</h1><table><caption>{caption.format(day)}</caption>{rows}</table>")
        for day in ("2026-06-01", "2 July 2026")
    )
    [dataset] = {meaning.dataset for page in pages for meaning in meanings(page)}
    assert "updated" not in dataset


@pytest.mark.parametrize(
    ("title", "expected"),
    [
        ("Alpha 2 Technical Overview", ["self_reported", "secondary"]),
        ("Detector rankings", ["unknown", "unknown"]),
    ],
)
def test_readme_reports_its_own_model_and_quotes_the_others(title, expected):
    reading = markdown(f"# {title}", "## COCO", DETECTORS)
    assert [claim.entrant.provenance for claim in reading.claims] == expected


def test_ms_after_a_percentage_is_multi_scale_and_no_unit():
    reading = markdown("## ADE20K", pipes("Model|mIoU (ms)", "Alpha|51.2", "Beta|52.5"))
    meaning = meanings(reading)[0]
    assert (meaning.unit, meaning.config) == (None, {"test-time augmentation": "true"})


@pytest.mark.parametrize(
    ("heading", "rows", "expected"),
    [
        ("Set5", ["Method|Scale|PSNR", "Alpha|x2|38.11", "Alpha|x4|32.46"], ["x2", "x4"]),
        (
            "COCO",
            ["Method|Val/Test|AP", "Alpha|val|51.2", "Alpha|test-dev|51.4"],
            ["val", "test-dev"],
        ),
    ],
)
def test_setting_that_names_test_data_becomes_the_split(heading, rows, expected):
    reading = markdown(f"## {heading}", pipes(*rows))
    assert [meaning.split for meaning in meanings(reading)] == expected


def test_topic_column_beside_benchmarks_is_no_split():
    rows = ["知识|MMLU|61.2|54.8", "知识|BBH|41.2|44.8", "数学|GSM8K|54.9|28.7"]
    reading = markdown("## Results", pipes("Subset|Dataset|Llama-2-7B|Qwen-7B", *rows))
    assert {meaning.split for meaning in meanings(reading)} == {"test"}


@pytest.mark.parametrize(
    ("headers", "expected"), [("APb|APm|AP50", "Mask AP"), ("APb|APm|APl", "Box AP Medium")]
)
def test_neighbouring_headers_tell_mask_from_medium(headers, expected):
    table = pipes(f"Model|{headers}", "Alpha|41.2|38.1|58.2", "Beta|42.2|39.1|59.2")
    assert meanings(markdown("## COCO", table))[1].metric == expected
