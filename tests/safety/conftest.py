import pytest
from support.nightly import NightlyTracker
from support.server import Server


@pytest.fixture(autouse=True, scope="module")
def _unset_tokens():
    with pytest.MonkeyPatch.context() as environment:
        for variable in ("HF_TOKEN", "HUGGING_FACE_HUB_TOKEN", "GITHUB_TOKEN", "GH_TOKEN"):
            environment.delenv(variable, raising=False)
        yield


@pytest.fixture
def tracker(tmp_path):
    return NightlyTracker(tmp_path / "workspace")


@pytest.fixture(scope="module")
def server():
    with Server() as running:
        yield running
