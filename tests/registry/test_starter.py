import pytest
from support.stores import query

from sota_tracker.tracker import Tracker


@pytest.fixture(scope="module")
def starter(tmp_path_factory):
    folder = tmp_path_factory.mktemp("starter")
    tracker = Tracker(folder)
    tracker.init()
    tracker.refresh()
    return folder


def test_each_starter_board_has_the_published_leader(starter):
    leaders = query(starter, "SELECT dataset, split, metric, method, value FROM leaders")
    assert len(leaders) == 4 + 12 + 1 + 1
    assert set(leaders) >= {
        ("HalluSegBench", "Referring", "CMS Factual", "RobustSeg", 0.1062),
        ("HalluSegBench", "Referring", "Delta IoU Visual", "Seg-Zero", 0.5312),
        ("SHROOM-Visions", "Chinese (ZH)", "IoU", "vroom-vroom", 0.5344),
        ("SHROOM-Visions", "Italian (IT)", "IoU", "TÜRKSAT", 0.4902),
        ("WikiText-103", "test", "Perplexity", "Routing Transformer", 15.8),
        ("MMLU", "test", "Accuracy", "GPT-4", 83.93),
    }


def test_every_starter_figure_is_stored_and_the_dated_board_spans_years(starter):
    counts = dict(query(starter, "SELECT dataset, count(*) FROM results GROUP BY ALL"))
    assert counts == {"HalluSegBench": 36, "SHROOM-Visions": 275, "WikiText-103": 14, "MMLU": 21}
    years = "SELECT min(year(result_date)), max(year(result_date)) FROM results"
    assert query(starter, years) == [(2016, 2020)]


def test_the_starter_sources_disagree_on_one_model(starter):
    entries = """SELECT list(value ORDER BY value) AS printed FROM results
        WHERE method IN ('LLaMA2-7B', 'Llama2 7B') GROUP BY entry_id ORDER BY printed"""
    assert query(starter, entries) == [([45.7, 45.73],), ([46.8],)]
    assert query(starter, "FROM caveats WHERE kind = 'conflicting_values'")
