import json
from datetime import datetime

import pytest
from support.server import Reply, Server
from support.stores import claim, store

from sota_tracker.operations.alerts import deliver
from sota_tracker.publish.chat_messages import build_chat_payload, detect_chat_service
from sota_tracker.records.workspace import Workspace

DISCORD_PATH = "/api/webhooks/123456789012345678/token"


def build_change(summary, kind="added"):
    return {"kind": kind, "board": "Alpha", "summary": summary, "source": "site"}


@pytest.mark.parametrize(
    ("url", "service"),
    [
        ("https://hooks.slack.com/services/T01/B02/abc", "slack"),
        (f"https://discord.com{DISCORD_PATH}?wait=true", "discord"),
        (f"https://discord.com{DISCORD_PATH}/slack", "slack"),
        ("https://acme.webhook.office.com/webhookb2/abc", "teams"),
        ("https://a.b.environment.api.powerplatform.com:443/powerautomate/invoke", "teams"),
        ("https://example.org/api/webhooks/12/abc", None),
        ("https://example.org/hooks.slack.com/", None),
    ],
)
def test_service_is_detected_from_the_url(url, service):
    assert detect_chat_service(url) == service


@pytest.mark.parametrize("summary", ["Kestrel 61.5", "🦅_&<" * 500])
@pytest.mark.parametrize(
    ("service", "measure_size", "limit"),
    [
        ("slack", lambda payload: len(payload["text"]), 4000),
        ("discord", lambda payload: len(payload["content"].encode("utf-16-le")) // 2, 2000),
        ("teams", lambda payload: len(json.dumps(payload, ensure_ascii=False).encode()), 28_000),
    ],
)
def test_message_fits_its_limit_and_leads_with_new_bests(service, measure_size, limit, summary):
    changes = [build_change(summary)] * 5000 + [build_change("Heron 99", "new_best")]
    payload = build_chat_payload(service, changes)
    text = json.dumps(payload)
    assert measure_size(payload) <= limit
    assert "1 new best, 5,000 added" in text
    assert "Heron 99" in text
    assert "more: see sota changes" in text


def test_scraped_text_stays_text():
    changes = [build_change("<!channel> @everyone [x](https://evil.example)\n# Heading")]
    slack, discord = (build_chat_payload(service, changes) for service in ("slack", "discord"))
    assert "<" not in slack["text"]
    assert slack["mrkdwn"] is False
    assert r"\@everyone \[x\](https\://evil.example) # Heading" in discord["content"]
    assert discord["allowed_mentions"] == {"parse": []}


def test_discord_takes_a_large_batch_once(tmp_path, monkeypatch):
    def answer_as_discord(seen):
        content = json.loads(seen.body).get("content", "")
        return Reply(status=204 if 0 < len(content) <= 2000 else 400)

    first = [claim("Kestrel", 50, "Quiz"), claim("Heron", 40, "Quiz")]
    store(tmp_path, {"site": first}, datetime(2026, 3, 1))
    added = [claim(f"Net-{number}", number / 10, "Quiz") for number in range(1, 200)]
    store(tmp_path, {"site": first + added}, datetime(2026, 3, 2))
    with Server({DISCORD_PATH: answer_as_discord}) as server:
        monkeypatch.setenv("SOTA_WEBHOOK", server.url(DISCORD_PATH))
        for _ in range(2):
            assert deliver(Workspace(tmp_path), datetime(2026, 3, 3)).problem is None
        assert [seen.status for seen in server.requests] == [204]
