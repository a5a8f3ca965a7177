"""Which of a server's settings are masked in a user's message."""

import pytest

from agent.tools.server_config import ServerConfig


def secrets(name, value):
    return ServerConfig("s", "stdio", command="run", env={name: value}).secrets()


@pytest.mark.parametrize(
    "name", ["MYAPIKEY", "DBPASS", "DB_PW", "OAUTH", "AUTHHEADER", "JWT", "PASSWORD_FOR_USER", "SESSION_ID", "密码"]
)
def test_a_credential_is_known_by_its_name(name):
    assert secrets(name, "open-sesame-please") == ["open-sesame-please"]


@pytest.mark.parametrize("value", ["ken:Sakura2026!", "Basic a2VuOnB3", "abcd-1234-efgh-5678"])
def test_a_credential_is_known_by_its_shape(value):
    assert value in secrets("EXTRA", value)


@pytest.mark.parametrize("name", ["AUTHOR", "SECRETARY", "MONKEY", "KEY_TOPICS", "PASS_MARK", "BYPASS"])
def test_ordinary_words_stay(name):
    assert secrets(name, "Modern Japanese") == []
