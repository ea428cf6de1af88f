"""Generates small tables whose labels are known by construction.

Papers and READMEs hold few tables with one or two rows, or shaped like a team's data file.
"""

import random
from collections.abc import Iterator
from typing import NamedTuple

from sota_tracker.tables.grid import Cell, Grid
from sota_tracker.tables.page import Page
from training.documents import LabelledDocument, TableLabel

DOCUMENT_COUNT = 3000

_METHOD_HEADERS = (
    "Model", "Model", "model", "Method", "method", "System", "Name", "name", "model_name", "Agent",
    "Team", "TeamName", "Submission", "model_id", "run",
)  # fmt: skip
_STEMS = ("Cedar", "Maple", "Alder", "Birch", "Aspen", "Larch", "Elm", "Oak", "Fir", "Yew", "Pine")
_NAME_FORMATS = (
    "{stem}", "{stem}Net", "{stem}-{size}B", "{stem}-{suffix}", "{lower}-{size}b", "{letter}",
    "M{size}", "org/{lower}-{size}b-instruct", "{stem} {size}", "{lower}", "{stem} ({suffix})",
    "Model {letter}", "{model}", "{model}-{suffix}", "{lower}_v{size}", "method {size}",
    "{stem}-Reader + {model} (single model)\n{stem} Research and the University of {stem}wood",
    "{stem}: a {suffix} network with attention over everything ({stem} et al., 2021)",
)  # fmt: skip
_SUFFIXES = ("Max", "Mini", "Pro", "Base", "Large", "Min", "Small", "Flash", "Count", "Size")
_MODELS = ("GPT-4o", "Llama 3", "ResNet-50", "BERT", "Qwen2.5", "Claude 3", "Baseline", "Human")
_METRICS = (
    "Accuracy", "accuracy", "acc", "F1", "f1", "EM", "WER", "BLEU", "mAP", "Top-1", "AUROC", "MR",
    "Score", "score", "pass@1", "RMSE", "Recall", "Win rate", "Accuracy (%)", "Zeta ↑", "Drift ↓",
)  # fmt: skip
_DATASETS = ("MMLU", "GSM8K", "ImageNet", "SQuAD", "HumanEval", "COCO", "CIFAR-10", "PIQA", "BBH")
_UNREGISTERED = ("FooBench", "Zorp", "quality", "CallsQA", "my_metric", "Tickets", "Lumen", "XQ")
# Header, role code and cell values of the columns that may stand beside the scores.
_OTHER_COLUMNS = (
    ("Date date submitted LastSubmissionDate", "x", "2025-03-01 2024-11-20 2026-01-05 2025-07-19"),
    ("Year", "x", "2019 2021 2024 2023"),
    ("Params Parameters params Size", "x", "7B 70B 13B 340M"),
    ("Organization organisation Provider", "x", "Acme Initech Globex"),
    ("n n_samples samples", "x", "500 1000 1319 14042"),
    ("stderr acc_stderr std ci_low ci_high", "x", "0.01 0.4 0.012 1.3 0.25"),
    ("Cost cost_usd price", "x", "0.5 12.25 3.1 140"),
    ("SubmissionCount Entries votes fit_order TeamId run_id", "x", "1 3 4 9 17 41 102"),
    ("Paper paper Code url", "x", "https://example.org/a https://example.org/b"),
    ("Notes comment provenance License", "x", "self-reported reproduced official MIT"),
    ("shots Shots num_fewshot n_shot", "c", "0 5 8 25"),
    ("epochs ft_epochs batch_size max_depth num_layers stack_level", "c", "1 2 10 30 64 100"),
    ("ImageNet_epochs IN-1K_ft_epochs COCO_iterations", "c", "20 30 100 300"),
    ("lr learning_rate weight_decay dropout temperature", "c", "0.001 0.0003 0.1 0.5 1e-05"),
    ("Setting config prompt mode Hardware Precision", "c", "greedy cot fp16 A100 default"),
    ("Split split subset Language", "p", "test dev val"),
    ("Dataset dataset benchmark task", "d", "MMLU GSM8K Calls internal-v2 SQuAD"),
    ("Type model_type Category", "g", "Open Proprietary Ensemble Baseline"),
)


class _SyntheticColumn(NamedTuple):
    header: str
    role_code: str
    cells: list[str]


def generate_documents() -> Iterator[LabelledDocument]:
    for seed in range(DOCUMENT_COUNT):
        generator = random.Random(seed)
        is_data_file = generator.random() < 0.5
        if generator.random() < 0.25:
            columns, label = _generate_matrix(generator)
        else:
            columns = _generate_columns(generator, is_data_file)
            roles = "".join(column.role_code for column in columns)
            label = TableLabel("synthetic", "results", "rows", roles)
        rows = zip(*([column.header, *column.cells] for column in columns), strict=True)
        headings = ("Results", "Leaderboard", "Evaluation", generator.choice(_DATASETS), "")
        grid = Grid(
            rows=[list(map(Cell, row)) for row in rows],
            locator="table 1",
            headings=() if is_data_file else tuple(filter(None, [generator.choice(headings)])),
            is_data_file=is_data_file,
        )
        yield LabelledDocument(f"synthetic {seed}", "", [grid], Page(), {grid.locator: [label]})


def _generate_matrix(generator: random.Random) -> tuple[list[_SyntheticColumn], TableLabel]:
    """Return datasets, metrics or splits in the rows, under methods or under another of these."""
    name_format = generator.choice(_NAME_FORMATS[:5] + _NAME_FORMATS[12:14])
    pools = {
        "d": (("Dataset", "Benchmark", "Dataset/Model", "Task"), _DATASETS + _UNREGISTERED[:2]),
        "e": (("Metric", "Metrics"), _METRICS[:11] + _METRICS[14:]),
        "p": (("Split", "Subset"), ("dev", "test", "val", "test-clean", "test-other")),
        "m": (
            ("Model", "Method"),
            tuple({_generate_name(generator, name_format): 0 for _ in range(40)}),
        ),
    }
    row_code, header_code = generator.choice(("dm", "dm", "em", "de", "de", "ed", "pe", "ep"))
    labels = generator.sample(pools[row_code][1], generator.randint(2, 5))
    headers = generator.sample(pools[header_code][1], generator.randint(2, 4))
    corner = generator.choice((*pools[row_code][0], "", pools[header_code][0][0]))
    columns = [_SyntheticColumn(corner, row_code, labels)]
    for header in headers:
        cells = [f"{generator.uniform(20, 99):.1f}" for _ in labels]
        columns.append(_SyntheticColumn(header, "s", cells))
    roles = row_code + "s" * len(headers)
    if header_code == "m":
        return columns, TableLabel(
            "synthetic", "results", "columns", roles, "m" + "s" * len(labels)
        )
    return columns, TableLabel("synthetic", "results", "rows", roles, header_code)


def _generate_columns(generator: random.Random, is_data_file: bool) -> list[_SyntheticColumn]:
    row_count = generator.choice((1, 2, 2, 3, 3, 4, 5, 8, 20))
    name_formats = generator.sample(_NAME_FORMATS, generator.choice((1, 1, 3)))
    names = [_generate_name(generator, generator.choice(name_formats)) for _ in range(row_count)]
    columns = [_SyntheticColumn(generator.choice(_METHOD_HEADERS), "m", names)]
    if generator.random() < 0.2:
        header = generator.choice(("metric", "Metric", "metric_type", "eval_metric", "metric_name"))
        metrics = generator.choices(("accuracy", "F1", "logloss", "rmse", "zeta"), k=2)
        columns.append(_SyntheticColumn(header, "e", generator.choices(metrics, k=row_count)))
        score_headers = [generator.choice(("value", "Score", "metric_value", "score_test"))]
    else:
        pool = generator.choice((_METRICS, _METRICS, _DATASETS, _METRICS + _DATASETS))
        pool = _UNREGISTERED if is_data_file and generator.random() < 0.2 else pool
        score_headers = generator.sample(pool, generator.choice((1, 1, 1, 2, 2, 3, 5)))
    scale, decimal_count = generator.choice(((100, 1), (100, 1), (100, 0), (1, 2), (1, 1), (10, 1)))
    step = generator.choice((1, 1, 5))
    for header in score_headers:
        limit = scale * 10**decimal_count
        values = [generator.randrange(step, limit, step) / 10**decimal_count for _ in names]
        columns.append(_SyntheticColumn(header, "s", [f"{v:.{decimal_count}f}" for v in values]))
    for headers, code, cells in generator.sample(_OTHER_COLUMNS, generator.choice((0, 0, 1, 2, 4))):
        header = generator.choice(headers.split()).replace("_", generator.choice("_ "))
        column = _SyntheticColumn(header, code, generator.choices(cells.split(), k=row_count))
        columns.insert(generator.randint(code not in "dpg", len(columns)), column)
    if generator.random() < 0.15:
        ranks = [str(rank) for rank in range(1, row_count + 1)]
        columns.insert(0, _SyntheticColumn(generator.choice(("Rank", "#", "rank")), "x", ranks))
    return columns


def _generate_name(generator: random.Random, name_format: str) -> str:
    stem = generator.choice(_STEMS)
    return name_format.format(
        stem=stem,
        lower=stem.lower(),
        size=generator.randint(1, 70),
        suffix=generator.choice(_SUFFIXES),
        letter=generator.choice("ABCDEFGHJK"),
        model=generator.choice(_MODELS),
    )
