import json
import shutil
from datetime import datetime

import pytest
from support.server import Reply, Server
from support.stores import claim, store

from sota_tracker.errors import SotaError
from sota_tracker.fetch import webhook
from sota_tracker.operations import alerts
from sota_tracker.records.workspace import Workspace
from sota_tracker.tracker import Tracker

NOW = datetime(2026, 3, 3)
FORGERY = "Evil\n# Heading <!channel> [x](https://evil.example)"


def quiz(method, value, parameters=None, open_weights=None):
    return claim(method, value, "Quiz", task="QA", parameters=parameters, open_weights=open_weights)


@pytest.fixture(scope="module")
def template(tmp_path_factory):
    folder = tmp_path_factory.mktemp("template")
    lasting = [quiz("GPT 4", 80), quiz("Mid", 60)]
    speech = [claim("Ear", 6, "Speech", "WER"), claim("Drum", 5, "Speech", "WER")]
    store(folder, {"a": [*lasting, quiz("Gone", 50, 3e9, True)], "b": speech}, datetime(2026, 3, 1))
    newcomers = [quiz("Small", 70, 7e9, True), quiz("Big", 90, 70e9, True), quiz(FORGERY, 10, 1e9)]
    speech = [claim("Ear", 4, "Speech", "WER"), claim("Drum", 3.3, "Speech", "WER")]
    store(folder, {"a": lasting + newcomers, "b": speech}, datetime(2026, 3, 2))
    return folder


@pytest.fixture
def watching(template, tmp_path, monkeypatch):
    monkeypatch.delenv("SOTA_WEBHOOK", raising=False)
    workspace = Workspace(shutil.copytree(template, tmp_path / "workspace"))

    def configure(settings):
        workspace.settings_file.write_text(settings)
        return workspace

    return configure


@pytest.fixture
def hook():
    with Server({"/secret": "ok"}) as server:
        server.settings = f'[alerts]\nwebhook = "{server.url("/secret")}"\n'
        yield server


def received(hook):
    posts = [json.loads(seen.body) for seen in hook.requests if seen.status == 200]
    return [(change["kind"], change["method"]) for post in posts for change in post["changes"]]


@pytest.mark.parametrize(
    ("watch", "expected"),
    [
        ('board = "speech wer"', {("rescaled", None)}),
        ('task = "qa"\nkinds = ["new_best"]', {("new_best", "Big")}),
        ('method = "gpt-4"', {("new_best", "Big")}),
        ('method = "E*r"', {("rescaled", None)}),
        (
            'open_weights = true\nmax_size = "8B"',
            {("added", "Small"), ("new_best", "Small"), ("withdrawn", "Gone")},
        ),
        ('where = "value > 85 -- high"', {("added", "Big"), ("new_best", "Big")}),
        ('board = "not there yet"', set()),
    ],
)
def test_a_watch_catches_only_its_own_changes(watching, hook, watch, expected):
    assert alerts.deliver(watching(f"{hook.settings}[[watches]]\n{watch}"), NOW).problem is None
    assert set(received(hook)) == expected


def test_each_change_is_delivered_once_however_often_the_webhook_fails(watching, hook, monkeypatch):
    monkeypatch.setattr(alerts, "CHANGES_PER_POST", 2)
    hook.pages["/secret"] = ["ok", Reply(status=500), Reply(status=302), "ok"]
    workspace = watching(f'{hook.settings}[[watches]]\n[[watches]]\ndataset = "quiz"')
    first, second, third, fourth = (alerts.deliver(workspace, NOW) for _ in range(4))
    assert "answered 500" in first.problem and "secret" not in first.problem
    assert (bool(second.problem), third.problem, fourth.problem) == (True, None, None)
    assert len(received(hook)) == len(set(received(hook))) == 6
    assert second.digest == third.digest == ""
    [saved] = (workspace.root / "alerts").glob("*.md")
    assert saved.read_text() == first.digest
    assert "**New best:** Big leads with 90 (the best was 80, by GPT 4)" in first.digest
    assert not any(forged in first.digest for forged in ("\n# Heading", "<!channel", "[x]("))


def test_a_stalled_webhook_does_not_stall_the_run(watching, hook, monkeypatch):
    monkeypatch.setattr(webhook, "DEADLINE", 0.2)
    hook.pages["/secret"] = lambda _: hook.closing.wait() and "late"
    assert "next run" in alerts.deliver(watching(hook.settings), NOW).problem


@pytest.mark.parametrize(
    ("watch", "message"), [('where = "nonsense > 1"', "nonsense"), ("max_size = 8", "Write 8B")]
)
def test_a_broken_watch_is_reported_and_loses_no_change(watching, watch, message):
    workspace = watching(f'[[watches]]\n[[watches]]\nname = "Broken"\n{watch}')
    problem = alerts.deliver(workspace, NOW).problem
    assert message in problem and "'Broken' in sota.toml" in problem
    with pytest.raises(SotaError, match=message):
        Tracker(workspace.root).idle_watches()
    assert "Big leads" in alerts.deliver(watching("[[watches]]"), NOW).digest


def test_a_new_watch_brings_no_backlog(watching):
    assert alerts.deliver(watching(""), NOW) == alerts.Delivery()
    assert alerts.deliver(watching("[[watches]]"), NOW) == alerts.Delivery()


def test_a_misspelt_watch_is_pointed_out(watching):
    workspace = watching('[[watches]]\nmethod = "GTP 4"\n[[watches]]\nmethod = "GPT 4"')
    assert Tracker(workspace.root).idle_watches() == ["method GTP 4"]


def test_an_unnamed_watch_is_described_in_plain_words(watching):
    watch = 'open_weights = true\nmax_size = 8e9\nkinds = ["added", "withdrawn"]'
    digest = alerts.deliver(watching(f"[[watches]]\n{watch}"), NOW).digest
    assert "open_weights true, max_size 8,000,000,000, kinds added or withdrawn" in digest


def test_a_board_that_lost_its_last_result_still_has_its_changes(watching):
    workspace = watching('[[watches]]\nboard = "speech wer"\nkinds = ["withdrawn"]')
    sibling = [claim("Owl", 7, "Speech Noisy", "WER")]
    store(workspace.root, {"c": sibling}, datetime(2026, 3, 3))
    store(workspace.root, {"b": {"": "gone"}}, datetime(2026, 3, 4), accept=["b"])
    assert "Ear was withdrawn" in alerts.deliver(workspace, NOW).digest
    tracker = Tracker(workspace.root)
    gone = tracker.changes(board="speech wer", kinds=["withdrawn"])
    assert {change["method"] for change in gone} == {"Ear", "Drum"}
    assert tracker.changes(board=gone[0]["board_id"][:6], kinds=["withdrawn"]) == gone
    assert tracker.changes(board="speech noisy") == []
    with pytest.raises(SotaError, match="No board matches"):
        tracker.changes(board="speach")
