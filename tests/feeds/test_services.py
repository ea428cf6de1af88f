"""Each API, walked through `refresh` against a server that answers as its documentation says."""

import json
from urllib.parse import parse_qsl, urlsplit

import duckdb
import pytest
from support import feeds
from support.server import Reply, Server

from sota_tracker import Tracker


def api(value, **headers):
    return Reply(json.dumps(value), headers={"Content-Type": "application/json", **headers})


def query(seen):
    return dict(parse_qsl(urlsplit(seen.path).query))


@pytest.fixture
def server():
    with Server() as running:
        yield running


@pytest.fixture
def refreshed(tmp_path):
    """Refreshes sources given as lines of TOML, and returns the ranked results."""

    def run(*sources, columns="method, value, rank"):
        settings = "".join(f"[sources.s{n}]\n{source}\n" for n, source in enumerate(sources))
        (tmp_path / "sota.toml").write_text(settings)
        Tracker(tmp_path).refresh()
        with duckdb.connect(tmp_path / "sota.duckdb", read_only=True) as connection:
            assert connection.sql("FROM stored.documents WHERE state = 'failed'").fetchall() == []
            return connection.sql(f"SELECT {columns} FROM results ORDER BY ALL").fetchall()

    return run


def at(location, more=""):
    return f"location = '{location}'\n{more}"


def test_papers_with_code_is_walked_to_its_evaluations_within_the_filter(server, refreshed):
    def datasets(seen):
        if query(seen).get("page") == "2":
            return api(feeds.pwc_page({"id": "7", "name": "Alpha"}, count=2))
        return api(feeds.pwc_page({"id": "6", "name": "Other"}, count=2, next_page=2))

    def evaluations(seen):
        assert query(seen).items() >= {"dataset_id": "7", "task_id": "3"}.items()
        if query(seen).get("page") == "2":
            return api(feeds.pwc_page(feeds.pwc_evaluation(2, "NetB", "9.8"), count=2))
        return api(feeds.pwc_page(feeds.pwc_evaluation(1, "NetA", "1.2"), count=2, next_page=2))

    metric = {"metric_id": "9", "metric_name": "Zed", "metric_direction": "lower_is_better"}
    metrics = {"task_id": "3", "dataset_id": "7", "supports_harness": False, "metrics": [metric]}
    tasks = feeds.pwc_page({"id": "3", "name": "Parsing"}, {"id": "4", "name": "No board"})
    busy = Reply('{"code": "rate_limited"}', status=429, headers={"Retry-After": "0"})
    server.pages = {
        "/api/v1/datasets/": datasets,
        "/api/v1/datasets/7/tasks/": [busy, api(tasks)],
        "/api/v1/datasets/7/tasks/3/metrics": api(metrics),
        "/api/v1/evaluations/": evaluations,
    }
    source = at(server.url("/api/v1/datasets/?page_size=1"), "filter.dataset = ['alpha']")
    assert refreshed(source, columns="method, dataset, task, rank") == [
        ("NetA", "Alpha", "Parsing", 1),
        ("NetB", "Alpha", "Parsing", 2),
    ]
    assert not [path for path in server.paths() if "/6/" in path]


def test_hub_models_follow_the_link_header_unchanged_to_an_empty_last_page(server, refreshed):
    second, last = "/api/models?cursor=a%3D%3D", "/api/models?cursor=z"
    indexed = {"id": "lab/NetA", "model-index": [{"results": [feeds.card_result("Alpha", 0.5)]}]}
    wrapped = {"id": "lab/NetB", "evalResults": [{"data": feeds.hub_result(7.5), "verified": True}]}
    bare = {"id": "lab/NetC", "model-index": None}
    server.pages = {
        "/api/models": api([indexed, bare], Link=f'<{server.url(second)}>; rel="next"'),
        second: api([wrapped], Link=f'<{server.url(last)}>; rel="next"'),
        last: api([]),
    }
    source = at(server.url("/api/models?expand=model-index"))
    assert refreshed(source, columns="method_text, value, provenance") == [
        ("lab/NetA", 0.5, "self_reported"),
        ("lab/NetB", 7.5, "reproduced"),
    ]
    assert server.paths()[1:] == [second, last]


def test_hub_benchmark_has_a_board_for_each_task_with_derived_models_shown(server, refreshed):
    rows = [
        {"rank": 1, "modelId": "lab/NetA", "value": 3.1},
        {"rank": 2, "modelId": "lab/NetB", "value": 4.2},
    ]
    server.pages = {
        "/api/datasets": api([{"id": f"lab/{name}"} for name in ("alpha", "beta", "gated")]),
        "/datasets/lab/alpha/resolve/main/eval.yaml": "tasks: [{id: diamond}, {id: extended}]",
        "/datasets/lab/beta/resolve/main/eval.yaml": "tasks: [{id: beta_%_resolved}]",
        "/datasets/lab/gated/resolve/main/eval.yaml": Reply(status=401),
        "/api/datasets/lab/alpha/leaderboard?task_id=diamond&base_model=false": api(rows),
        "/api/datasets/lab/alpha/leaderboard?task_id=extended&base_model=false": api([]),
        "/api/datasets/lab/beta/leaderboard": api([{"rank": 1, "modelId": "lab/NetA", "value": 9}]),
    }
    host_rules = f"[crawl.hosts.'{server.host}']\ntoken_variables = ['UNSET_HUB_TOKEN']"
    source = at(server.url("/api/datasets?filter=benchmark:official"), host_rules)
    assert refreshed(source, columns="value, split") == [
        (3.1, "diamond"),
        (4.2, "diamond"),
        (9, None),
    ]


def test_every_eval_ever_is_read_through_its_indexes(server, refreshed):
    root, index = "/datasets/lab/store/resolve/main", "flat/indexes/by_collection"
    entries = [
        {"object_uuid": name, "object_path": f"flat/objects/{name}.json", "legacy_path": name}
        for name in ("net-a", "net-b")
    ]
    listing = f"/api/datasets/lab/store/tree/main/{index}"
    record = feeds.eee_record(feeds.eee_result("Alpha", 0.5))
    server.pages = {
        listing: api([{"type": "file", "path": f"{index}/alpha.jsonl"}]),
        f"{root}/{index}/alpha.jsonl": "\n".join([*map(json.dumps, entries), "{broken"]),
        f"{root}/flat/objects/net-a.json": api(record),
    }
    assert refreshed(at(server.url(listing), "filter.model = ['NetA']")) == [("NetA", 0.5, 1)]
    assert len(server.paths()) == 3


def test_mteb_index_is_filtered_before_fetching_and_resumes_within_its_budget(server, refreshed):
    folders = {model: f"results/{model}/0a1b2c3d" for model in ("lab__A", "lab__B")}
    index = {m: [f"{f}/SciFact.json", f"{f}/STS12.json"] for m, f in folders.items()}
    server.pages = {"/paths.json": api(index)} | {
        f"/{folder}/SciFact.json": api(feeds.mteb_task(test=[feeds.mteb_entry(score)]))
        for folder, score in zip(folders.values(), (0.6, 0.7), strict=True)
    }
    source = at(server.url("/paths.json"), "page_budget = 2\nfilter.dataset = ['SciFact']")
    assert refreshed(source, columns="value, rank") == [(0.6, 1)]
    assert refreshed(source, columns="value, rank") == [(0.6, 2), (0.7, 1)]


def test_pages_of_a_competition_are_ranked_as_one_board(server, refreshed):
    phase, split = (
        "/api/phases/12/get_leaderboard/",
        "/api/jobs/challenge_phase_split/5/leaderboard/",
    )
    first = {
        "count": 2,
        "next": server.url(f"{split}?page=2"),
        "results": [feeds.evalai_row("C", 3)],
    }
    server.pages = {
        phase: api(feeds.codabench_page(("A", "1"), count=2, following=f"{phase}?page=2")),
        f"{phase}?page=2": api(feeds.codabench_page(("B", "2"), count=2)),
        split: api(first),
        f"{split}?page=2": api({"count": 2, "next": None, "results": [feeds.evalai_row("D", 4)]}),
    }
    assert refreshed(at(server.url(phase)), at(server.url(split))) == [
        ("A", 1, 1),
        ("B", 2, 2),
        ("C", 3, 1),
        ("D", 4, 2),
    ]


def test_model_missing_from_the_next_daily_arena_copy_is_not_withdrawn(server, refreshed):
    def publish(day, *models):
        rows = [{"model": model, "score": score} for model, score in models]
        meta = {"leaderboard": "text", "fetched_at": f"{day}T04:00:00+00:00"}
        server.pages["/data/latest.json"] = api({"date": day, "path": day})
        server.pages[f"/data/{day}/text.json"] = api({"meta": meta, "models": rows})
        return refreshed(at(server.url("/data/latest.json")), columns="method")

    publish("2026-04-18", ("NetA", 1500), ("NetB", 1400))
    assert ("NetB",) in publish("2026-04-19", ("NetA", 1500))


def test_own_harness_runs_land_on_the_boards_of_public_results(tmp_path, refreshed):
    (tmp_path / "runs").mkdir()
    run = feeds.harness_run({"hellaswag": {"acc_norm,none": 0.85}}, **{"n-shot": {"hellaswag": 10}})
    (tmp_path / "runs" / "results.json").write_text(json.dumps(run))
    public = feeds.card_result("HellaSwag (10-Shot)", 80.1, "acc_norm", split="validation")
    (tmp_path / "README.md").write_text(feeds.card(public))
    results = refreshed(at("runs"), at("README.md"), columns="rank, round(score, 1), board_id")
    assert [row[:2] for row in results] == [(1, 85), (2, 80.1)]
    assert results[0][2] == results[1][2]
