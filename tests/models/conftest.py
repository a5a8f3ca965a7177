import pytest

from agent.models.ladder import ChatModels
from agent.settings import Settings
from tests.models.hub import Hub


@pytest.fixture
def hub():
    hub = Hub()
    yield hub
    hub.close()


@pytest.fixture
def settings_with(tmp_path, hub):
    """Settings with folders of their own, and the loopback hub in place of the real one."""
    folders = {"MADOGUCHI_HOME": str(tmp_path / "home"), "MADOGUCHI_CACHE": str(tmp_path / "cache")}
    return lambda **env: Settings(folders | hub.env | env)


@pytest.fixture
def start_models(settings_with):
    started = []

    def start(download=True, **env):
        started.append(ChatModels(settings_with(**env)))
        started[-1].start(download)
        return started[-1]

    yield start
    for models in started:
        models.close()
