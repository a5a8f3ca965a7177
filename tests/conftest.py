"""Real parts for every test: SQLite, the MCP server, ChatOpenAI against a loopback endpoint, Chromium."""

import gc
import os
import sys
from contextlib import ExitStack

import pytest
from hypothesis import HealthCheck, settings

from tests.support.app import App, environment
from tests.support.endpoint import Endpoint
from tests.support.warm import warm_starts

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption("--warm-starts", action="store_true", help="fork the tests' processes, ready imported")


def pytest_configure(config):
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # its idle threads spin, and the workers need those cores
    if config.getoption("--warm-starts") and not hasattr(config, "workerinput"):
        stack = ExitStack()
        stack.enter_context(warm_starts())
        config.add_cleanup(stack.close)


def pytest_collection_modifyitems(items):
    """The long files go first, so that no worker is left alone with one at the end."""
    gc.freeze()  # everything is imported by now, and no collection need walk it again
    items.sort(key=lambda item: item.path.parent.name not in ("browser", "runtime", "plugins", "storage", "tools"))


def pytest_sessionfinish(session):
    """`.ci/run` installs every program that tests need, so there a skip is a failure."""
    reporter = session.config.pluginmanager.get_plugin("terminalreporter")
    if os.environ.get("TESTS_MUST_RUN") and reporter and reporter.stats.get("skipped"):
        session.exitstatus = pytest.ExitCode.TESTS_FAILED


def _open(home, **env):
    from agent.assistant import Assistant
    from agent.settings import Settings

    return Assistant(Settings(environment(home, **env))).start()


@pytest.fixture(scope="session")
def shared_endpoint():
    endpoint = Endpoint()
    yield endpoint
    endpoint.close()


@pytest.fixture
def endpoint(shared_endpoint):
    """The scripted model, with an empty script. `endpoint.env` points an Assistant or an App at it."""
    shared_endpoint.reset()
    return shared_endpoint


@pytest.fixture
def user(request):
    """A user id of this test's own, which keeps it apart from others on a shared Assistant."""
    return f"{request.node.name[:100]}-{os.urandom(4).hex()}".encode("ascii", "replace").decode()


@pytest.fixture(scope="session")
def assistant(tmp_path_factory):
    """With no chat model. Shared, because its MCP server takes seconds to start: use it with `user`."""
    opened = _open(tmp_path_factory.mktemp("assistant"))
    yield opened
    opened.close()


@pytest.fixture(scope="session")
def shared_model_assistant(tmp_path_factory, shared_endpoint):
    opened = _open(tmp_path_factory.mktemp("model-assistant"), **shared_endpoint.env)
    yield opened
    opened.close()


@pytest.fixture
def model_assistant(shared_model_assistant, endpoint):
    """With `endpoint` as its chat model. Shared: use it with `user`."""
    return shared_model_assistant


@pytest.fixture
def open_assistant(tmp_path):
    """`open_assistant(**env)`: one of the test's own. Close it and call again for a restart on the same data."""
    opened = []

    def open_one(**env):
        opened.append(_open(tmp_path / "home", **env))
        return opened[-1]

    yield open_one
    for each in opened:
        each.close()


@pytest.fixture
def start_app(tmp_path):
    """`start_app(**env)`: the real app in its own process."""
    apps = []

    def start(command=None, **env):
        apps.append(App(tmp_path / f"app{len(apps) or ''}", command, **env))
        return apps[-1].start()

    yield start
    for app in apps:
        app.stop()


@pytest.fixture
def browser():
    """Not shared: while Playwright's own event loop runs, no async test can."""
    from tests.support.browser import chromium, chromium_path

    if not chromium_path():
        pytest.skip("Chromium is not installed")
    with chromium() as launched:
        yield launched


@pytest.fixture
def page(browser):
    from tests.support.browser import new_page

    return new_page(browser)


_MAIN = sys.modules["__main__"]


@pytest.fixture(autouse=True)
def own_main():
    """Streamlit's test runner leaves its script as `__main__`, which a process that is spawned later would run."""
    sys.modules["__main__"] = _MAIN
