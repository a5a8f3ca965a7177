from datetime import date

import httpx
import pytest
from hypothesis import given
from hypothesis import strategies as st

from agent.errors import ModelError
from agent.models import network
from agent.models.choice import Choice
from agent.models.endpoint import Endpoint
from agent.models.lifetime import notice_for, says_gone
from agent.models.probe import listed_models
from agent.models.providers import PROVIDERS

TODAY = date(2026, 12, 25)
GATEWAY = "http://127.0.0.1:1/v1"


def at(provider, name):
    return Endpoint(name, PROVIDERS[provider].base_url if provider else GATEWAY, "the-key")


@pytest.mark.parametrize(
    ("provider", "name", "listed", "served", "expected"),
    [
        ("deepseek", "deepseek-chat", None, None, ("ended", "deepseek-flash", True)),
        ("gemini", "models/gemini-2.5-pro", None, True, ("ended", "gemini-3.8-flash", True)),
        ("openai", "gpt-4o-mini", None, True, ("ending", "gpt-6-luna", True)),
        ("openai", "ft:gpt-4o-mini-2024-07-18:me::1", None, None, ("ending", "gpt-6-luna", True)),
        ("openai", "gpt-5.1", None, None, ("ending", "gpt-6-luna", False)),
        ("openai", "gpt-4o", {"gpt-4o": date(2027, 6, 1)}, None, ("ending", "", False)),
        ("openai", "gpt-6-luna", None, None, None),
        ("openai", "gpt-6-luna", None, False, ("refused", "", True)),
        (
            "openai",
            "gpt-6-luna",
            {"gpt-4o": None, "gpt-7-sol": None, "gpt-7-luna": None, "gpt-6-luna": TODAY},
            None,
            ("ended", "gpt-7-luna", True),
        ),
        ("ollama", "qwen3", {"qwen3:latest": None}, None, None),
        ("ollama", "qwen3", {"gemma4:2b": None, "qwen4:8b": None}, None, ("unlisted", "qwen4:8b", False)),
        ("ollama", "qwen3", {"gemma4:2b": None}, True, None),
        ("anthropic", "claude-haiku-4-5", {"claude-haiku-4-5-20251001": None}, None, None),
        ("openrouter", "a/b:nitro", {"a/b": None}, None, None),
        (None, "deepseek-chat", None, None, None),
        (None, "deepseek-chat", None, False, ("refused", "deepseek-flash", True)),
    ],
)
def test_a_model_that_ends_gets_a_notice_and_a_successor(provider, name, listed, served, expected):
    notice = notice_for(at(provider, name), TODAY, listed, served)
    assert (notice and (notice.kind, notice.successor, notice.pressing)) == expected


def test_a_model_is_gone_from_its_end_date_on():
    before, on = (notice_for(at("openai", "gpt-4o-mini"), date(2027, 1, day), None, None) for day in (13, 14))
    assert (before.gone, before.message.en) == (False, "gpt-4o-mini ends on 2027-01-14.")
    assert (on.gone, on.message.en) == (True, "gpt-4o-mini ended on 2027-01-14.")


@pytest.mark.parametrize(
    ("status", "cause", "gone"),
    [
        (404, "The model `gpt-4.1` does not exist or you do not have access to it.", True),
        (404, "The model `o1` has been deprecated, learn more here", True),
        (400, "Model Not Exist", True),
        (404, "model: claude-3-haiku-20240307", True),
        (404, "models/gemini-1.5-pro is not found for API version v1main", True),
        (404, 'model "llama3-groq-tool-use" not found, try pulling it first', True),
        (400, "a/b is not a valid model ID", True),
        (404, "404 page not found", False),
        (404, "No endpoints found that support tool use.", False),
        (404, "This model is only supported in v1/responses and not in v1/chat/completions.", False),
        (400, "For this model, `temperature` is deprecated.", False),
        (503, "The model is no longer available right now", False),
    ],
)
def test_only_a_refusal_of_the_model_itself_counts(status, cause, gone):
    assert says_gone(status, cause) is gone


def listing(provider, body):
    """What is made of this body, and the request that would have been sent."""
    sent = {}
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(network, "request", lambda _, url, **rest: sent.update(rest) or httpx.Response(200, json=body))
        return listed_models(at(provider, "")), sent


def test_a_list_holds_chat_models_with_their_end_dates():
    others = ["text-embedding-3-small", "gpt-image-2", "gpt-4o-mini-tts", "gpt-realtime", "models/veo-3", "sora-2"]
    rows = [
        {"id": "models/olive-instruct", "shutdown_date": None},
        {"id": "old", "shutdown_date": "2027-01-14"},
        {"id": "a/b", "expiration_date": "2027-02-01T00:00:00Z", "architecture": {"output_modalities": ["text"]}},
        {"id": "a/painter", "architecture": {"output_modalities": ["image", "text"]}},
        {"id": "e5", "type": "embeddings"},
    ]
    found, _ = listing("gemini", {"data": rows + [{"id": name} for name in others]})
    assert found == {"olive-instruct": None, "old": date(2027, 1, 14), "a/b": date(2027, 2, 1)}
    assert listing("anthropic", {"data": []})[1]["headers"]["x-api-key"] == "the-key"


KEYS = st.sampled_from(["data", "id", "type", "architecture", "output_modalities", "shutdown_date"])
LEAVES = st.none() | st.integers() | st.text(max_size=5)


@given(st.recursive(LEAVES, lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner), max_leaves=8))
def test_any_list_is_read_or_refused(body):
    try:
        assert all(name.strip() for name in listing(None, body)[0])
    except ModelError as error:
        assert "OpenAI-compatible" in str(error)


def test_a_successor_is_taken_only_on_request_and_keeps_the_environments_key(start_models, endpoint, tmp_path):
    models = start_models(**endpoint.env | {"MADOGUCHI_MODEL": "retired"})
    notice = models.catalog.refused(models.current())
    assert (notice.kind, notice.successor, models.current().name) == ("refused", "scripted", "retired")
    assert models.succeed(notice)
    assert (models.current().name, models.current().api_key) == ("scripted", endpoint.env["OPENAI_API_KEY"])
    assert models.catalog.notice(models.current()) is None
    assert "test-key" not in (tmp_path / "home" / "model.json").read_text()
    models.choose(Choice(kind="provider", base_url=endpoint.url, model="chosen-since"))
    assert not models.succeed(notice)
    assert models.current().name == "chosen-since"
