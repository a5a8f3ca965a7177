import pytest
from fastapi.testclient import TestClient

from agent.api import create_api


@pytest.fixture(scope="session")
def shared_api(shared_model_assistant):
    return create_api(lambda: shared_model_assistant)


@pytest.fixture
def client(shared_api, endpoint, user):
    """REST in this process, as `user` unless a request has a query of its own."""
    client = TestClient(shared_api, base_url="http://127.0.0.1")
    client.params = {"user_id": user}
    return client
