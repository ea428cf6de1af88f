import pytest
from support.server import Server
from support.stores import empty_database

from sota_tracker import Tracker


@pytest.fixture(autouse=True)
def _no_backoff_or_ambient_tokens(monkeypatch):
    monkeypatch.setattr("sota_tracker.fetch.retry.FIRST_BACKOFF", 0)
    for variable in ("HF_TOKEN", "HUGGING_FACE_HUB_TOKEN", "GITHUB_TOKEN", "GH_TOKEN"):
        monkeypatch.delenv(variable, raising=False)


@pytest.fixture
def server():
    with Server() as running:
        yield running


@pytest.fixture
def other_server():
    with Server() as running:
        yield running


@pytest.fixture
def tracker(tmp_path):
    """A workspace with a copy of one empty database, which spares each test its creation."""
    (tmp_path / "workspace").mkdir()
    (tmp_path / "workspace" / "sota.toml").touch()
    (tmp_path / "workspace" / "sota.duckdb").write_bytes(empty_database())
    return Tracker(tmp_path / "workspace")
