from datetime import UTC, date, datetime, timedelta

import pytest
from support.sites import HOSTILE_NAMES, write_public_sources
from support.stores import claim, store

from sota_tracker.records import Reading
from sota_tracker.tracker import Tracker


def build_speech_claim(method, value, year, **given):
    when = date(year, 6, 1)
    return claim(method, value, "Talk", "WER", task="Speech", result_date=when, **given)


def build_hostile_claims():
    named = [
        claim(
            name,
            90 - index,
            dataset,
            config={"shots": name},
            result_date=date(2020 - index, 1, 1),
            stderr=0.5,
            submitter=name,
            paper_title=name,
            paper_url="https://papers.example/a b)|<c>",
            code_url="javascript:window.hacked=1",
            origin_paper_url="file:///home/someone/paper.pdf",
        )
        for dataset in ("Hostile One", "Hostile Two")
        for index, name in enumerate(HOSTILE_NAMES)
    ]
    return named + [claim("Plain", 1, name, name, task=name, split=name) for name in HOSTILE_NAMES]


def build_first_run():
    paper = {"paper_url": "https://arxiv.org/abs/2401.00001v2", "provenance": "paper_reported"}
    return {
        "alpha": [
            build_speech_claim("Old", "9.80", 2018, parameters=1e8, stderr=0.1, **paper),
            build_speech_claim("Worse", "12.0", 2019, parameters=9e9, provenance="self_reported"),
            build_speech_claim("Mid", "5.4", 2021, parameters=7e9, config={"shots": "5"}),
            build_speech_claim("Human", "1.0", 2020),
            claim("Old", "45.73", "Quiz", **paper),
            claim("Mid", "85.0", "Quiz"),
            claim("Old", "45.73", "Quiz", "F1"),
            claim("B", 3, "Odd", "Zorp"),
            claim("A", 2, "Odd", "Zorp"),
            *(
                claim(f"Model {number}", number / 4, "Long", submitter="Model Shop")
                for number in range(10, 240)
            ),
            *(
                claim(name, sum(items) * 25, "Items", items=dict(zip("abcd", items, strict=True)))
                for name, items in {"Steady": (1, 1, 1, 0), "Shaky": (0, 1, 1, 0)}.items()
            ),
        ],
        "beta": [claim("Old", "0.457", "Quiz"), claim("Small", "0.91", "Quiz")],
        "hostile": build_hostile_claims(),
    }


@pytest.fixture(scope="session")
def showcase(tmp_path_factory):
    """A rendered workspace with a board of each kind, after two runs. Tests leave it as it is."""
    directory = tmp_path_factory.mktemp("showcase")
    now = datetime.now(UTC).replace(tzinfo=None)
    store(
        directory,
        build_first_run(),
        now - timedelta(days=2),
        credit="The Makers",
        licence="CC BY 4.0",
    )
    sources = build_first_run()
    sources["alpha"].append(build_speech_claim("New", "1.20", 2024, parameters=7e10, stderr=0.1))
    sources["hostile"].append(claim(HOSTILE_NAMES[0] + "2", 99, "Hostile One"))
    store(directory, sources, now, credit="The Makers", licence="CC BY 4.0")
    write_public_sources(directory, *sources)
    Tracker(directory).render()
    return directory


@pytest.fixture(scope="session")
def site(showcase):
    return showcase / "site"


def build_mmlu_claims(names, **fields):
    return [claim(name, score, "MMLU", **fields) for name, score in names.items()]


def build_detection_claims(method, scores, **fields):
    return [
        claim(method, score, "COCO", metric, task="Object Detection", split="val2017", **fields)
        for metric, score in scores.items()
    ]


@pytest.fixture(scope="session")
def survey(tmp_path_factory):
    """A rendered workspace of registered benchmarks among minor ones. Tests leave it as it is."""
    directory = tmp_path_factory.mktemp("survey")
    five_shot = {"config": {"shots": "5"}, "provenance": "official", "open_weights": True}
    paper = {"paper_url": "https://arxiv.org/abs/2103.00001", "code_url": "https://code.example/"}
    factual = {"split": "Referring", "direction": "higher", "direction_stated_by": "aggregator"}
    lab = [
        claim("Alder-7B", 70, "MMLU", result_date=date(2023, 1, 1), **five_shot),
        claim("Birch-70B", 80, "MMLU", result_date=date(2024, 1, 1), **five_shot),
        claim("Cedar-3B", 60, "MMLU", **paper, **five_shot),
        claim("Human", 89, "MMLU", config={"panel": "experts"}),
        *(claim("Alder-7B", 50, "MMLU", split=f"subject {letter}") for letter in "abcdefghijkl"),
        *(claim(f"Model {number}", number, "Aardvark MMLU Remix") for number in range(10, 40)),
        *(claim("Alder-7B", 50, f"A{number} MMLU") for number in range(130)),
        *build_detection_claims("Spotter", {"AP": 55.5, "AP50": 70.5, "AP75": 60.5}, **paper),
        *build_detection_claims("Finder", {"AP": 50.5, "AP50": 72.5}),
        *(
            claim(method, score, "LibriSpeech", "WER", split=split)
            for method, scores in {"Listener": (1.5, 3.5), "Mumbler": (2.5, 3.1)}.items()
            for split, score in zip(("test-clean", "test-other"), scores, strict=True)
        ),
        *(
            claim(method, score, "HalluSegBench", metric, **factual)
            for method, score in {"RobustSeg": 0.1, "LISA": 0.3}.items()
            for metric in ("CMS Counterfactual", "CMS Factual")
        ),
    ]
    card = [
        *build_mmlu_claims({"Zenith": 95, "Apex": 85}, open_weights=False),
        claim("alder-7b", 40, "GSM8K", organisation="Alder Labs"),
        claim("Birch-70B", 60, "GSM8K"),
        *build_detection_claims("Finder", {"AP75": 58.5}),
    ]
    sources = {"lab": lab, "card-2": Reading(claims=card, title="The Zenith Model Card")}
    store(directory, sources)
    write_public_sources(directory, *sources)
    Tracker(directory).render()
    return directory
