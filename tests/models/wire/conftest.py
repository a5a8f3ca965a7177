import pytest

from agent.models.chat import ChatClient
from agent.models.endpoint import Endpoint
from agent.settings import Settings
from tests.models.wire.server import Server


@pytest.fixture(scope="session")
def shared_server():
    server = Server()
    yield server
    server.close()


@pytest.fixture
def server(shared_server):
    shared_server.reset()
    return shared_server


@pytest.fixture
async def complete(server):
    """One call that gets these answers. `complete.report` and `complete.shown` say what became of it."""
    client = ChatClient(Settings({}))

    async def complete(*answers, url=server.url, **parameters):
        server.queue, complete.report, complete.shown = list(answers), {}, []
        endpoint, question = Endpoint("m", url, "key-0123456789"), [{"role": "user", "content": "?"}]
        return await client.complete(endpoint, question, parameters, complete.report, complete.shown.append)

    yield complete
    await client.close()
