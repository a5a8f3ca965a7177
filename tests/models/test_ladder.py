import stat
import threading
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from agent.errors import BadInput, ModelError
from agent.models.choice import Choice
from agent.models.endpoint import NO_KEY
from agent.models.gguf_source import Source
from agent.models.providers import clean_url
from tests.support.app import eventually, free_port
from tests.support.endpoint import Answer

KEY = "sk-from-the-environment"
TYPED = "sk-typed-in-settings"
HERE, THERE = "http://127.0.0.1:1/v1", "http://127.0.0.1:2/v1"


def provider(url=HERE, **fields):
    return Choice(**{"kind": "provider", "base_url": url, "model": "chosen", **fields})


@pytest.mark.parametrize(
    ("env", "expected"),
    [
        ({"OPENAI_API_KEY": KEY}, ("gpt-6-luna", "https://api.openai.com/v1", KEY, 128_000)),
        ({"OPENAI_API_KEY": KEY, "OPENAI_BASE_URL": HERE}, ("gpt-6-luna", HERE, KEY, 128_000)),
        ({"OPENAI_API_KEY": KEY, "OPENAI_BASE_URL": HERE, "MADOGUCHI_MODEL": "x"}, ("x", HERE, KEY, 8192)),
        (
            {"OPENAI_BASE_URL": "http://localhost:11434", "MADOGUCHI_MODEL": "qwen3"},
            ("qwen3", "http://localhost:11434/v1", NO_KEY, 4096),
        ),
        (
            {"OPENAI_API_KEY": KEY, "MADOGUCHI_CONTEXT_TOKENS": "3000"},
            ("gpt-6-luna", "https://api.openai.com/v1", KEY, 3000),
        ),
    ],
)
def test_the_environment_names_a_provider(start_models, hub, env, expected):
    endpoint = start_models(**env).current()
    assert (endpoint.name, endpoint.base_url, endpoint.api_key, endpoint.context_tokens) == expected
    assert KEY not in repr(endpoint)
    assert hub.requests == []


def test_none_and_local_outrank_a_key(start_models):
    assert start_models(MADOGUCHI_MODEL="none", OPENAI_API_KEY=KEY).status().state == "off"
    assert start_models(download=False, MADOGUCHI_MODEL="local", OPENAI_API_KEY=KEY).status().embedded


def test_a_keyless_server_is_asked_for_its_model(start_models, endpoint):
    assert start_models(OPENAI_BASE_URL=endpoint.url).wait().name == "scripted"


def test_a_price_is_known_only_when_set(start_models):
    assert start_models(OPENAI_API_KEY=KEY).current().input_price is None
    priced = start_models(OPENAI_API_KEY=KEY, MADOGUCHI_INPUT_PRICE="0.15", MADOGUCHI_OUTPUT_PRICE="0").current()
    assert (priced.input_price, priced.output_price) == (0.15, 0)


@pytest.mark.parametrize(
    ("env", "words"),
    [
        ({"MADOGUCHI_MODEL": "gpt-4o"}, "needs an API key"),
        ({"OPENAI_BASE_URL": "localhost:11434"}, "base URL"),
        ({"OPENAI_API_KEY": "ｓｋ-full-width"}, "Copy it again"),
        ({"OPENAI_API_KEY": KEY, "MADOGUCHI_CONTEXT_TOKENS": "many"}, "MADOGUCHI_CONTEXT_TOKENS"),
        ({"OPENAI_API_KEY": KEY, "MADOGUCHI_CONTEXT_TOKENS": "8"}, "or more"),
        ({"MADOGUCHI_GGUF": "/no/such/model.gguf"}, "neither a file"),
    ],
)
def test_a_wrong_setting_is_explained_and_stops_nothing(start_models, env, words):
    models = start_models(**env)
    assert models.current() is None
    assert models.status().state == "failed"
    assert words in models.status().message.en


def test_the_choice_in_settings_wins_is_private_and_reaches_other_processes(start_models, tmp_path):
    models, other = start_models(OPENAI_API_KEY=KEY), start_models(OPENAI_API_KEY=KEY)
    models.choose(provider(api_key=f" {TYPED}\n"))
    for each in (models, other, start_models(MADOGUCHI_MODEL="none")):
        assert (each.current().name, each.current().api_key) == ("chosen", TYPED)
    assert stat.S_IMODE((tmp_path / "home" / "model.json").stat().st_mode) == 0o600
    assert set(models.secrets()) == {KEY, TYPED}
    assert TYPED not in models.choice().model_dump_json() + repr(models.status())
    models.choose(Choice(kind="auto"))
    assert other.current().name == "gpt-6-luna"


def test_a_key_stays_with_its_address(start_models, tmp_path):
    models = start_models(OPENAI_API_KEY=KEY)
    models.choose(provider(api_key=TYPED))
    models.choose(provider(f"{HERE}/", model="another"))
    assert models.current().api_key == TYPED
    models.choose(provider(THERE))
    assert models.current().api_key == NO_KEY
    assert TYPED in models.secrets()
    models.choose(provider("https://api.openai.com/v1"))
    assert models.current().api_key == KEY
    assert "sk-" not in (tmp_path / "home" / "model.json").read_text()


def test_a_refused_choice_changes_nothing_and_a_key_can_be_forgotten(start_models):
    models = start_models(MADOGUCHI_MODEL="none")
    models.choose(provider(api_key=TYPED))
    with pytest.raises(BadInput, match="Anthropic needs an API key"):
        models.choose(provider("https://api.anthropic.com/v1"))
    assert models.current().api_key == TYPED
    models.forget_key()
    assert models.current().api_key == NO_KEY


def test_a_damaged_file_is_reported_without_its_content(start_models, tmp_path, caplog):
    (tmp_path / "home").mkdir()
    (tmp_path / "home" / "model.json").write_text(f'{{"api_key": "{TYPED}", ')
    models = start_models()
    assert "Choose the model again" in models.status().message.en
    assert TYPED not in caplog.text
    models.choose(provider())
    assert models.current().name == "chosen"


@pytest.mark.parametrize(
    ("answers", "json_schema"),
    [([], True), (["Yes, I am ready."], False), ([Answer("response_format is unavailable", status=400)], False)],
)
def test_the_connection_test_finds_whether_schemas_hold(start_models, endpoint, answers, json_schema):
    models = start_models(MADOGUCHI_MODEL="none")
    endpoint.queue(*answers)
    assert models.test(provider(endpoint.url)).json_schema is json_schema
    assert models.current() is None


@pytest.mark.parametrize(("status", "words"), [(401, "key was refused"), (404, "no such"), (429, "429"), (503, "503")])
def test_the_connection_test_names_the_fault(start_models, endpoint, status, words):
    endpoint.script = lambda _: Answer(f"Your key {TYPED} is no good.", status=status)
    with pytest.raises(ModelError, match=words) as raised:
        start_models(MADOGUCHI_MODEL="none").test(provider(endpoint.url, api_key=TYPED))
    assert TYPED not in str(raised.value)


def test_the_connection_test_with_no_server(start_models):
    with pytest.raises(ModelError, match="Nothing answers"):
        start_models(MADOGUCHI_MODEL="none").test(provider(f"http://127.0.0.1:{free_port()}/v1"))


def test_a_one_shot_command_starts_no_download(start_models, hub):
    models = start_models(download=False)
    assert (models.wait(), models.status().state, hub.requests) == (None, "paused", [])


def test_a_refused_download_leaves_a_message_and_can_be_retried(start_models, hub):
    hub.status = 403
    models = start_models()
    eventually(lambda: models.status().state == "failed")
    assert "gemma" in models.status().message.en
    assert "403" in models.status().message.en
    hub.status = 404
    models.download()
    eventually(lambda: "not on the model hub" in models.status().message.en)


def test_a_cancel_is_remembered_and_a_broken_model_explained(start_models, hub):
    hub.files["a/b/model.gguf"] = b"not a model" * 50_000
    hub.hold = threading.Event()
    models = start_models(MADOGUCHI_GGUF="a/b")
    eventually(lambda: "50%" in models.status().message.en)
    models.cancel_download()
    hub.hold.set()
    models.close()
    restarted = start_models(MADOGUCHI_GGUF="a/b")
    assert restarted.status().state == "paused"
    restarted.download()
    eventually(lambda: restarted.status().state == "failed")
    assert hub.downloads[0] is None
    assert hub.downloads[-1].startswith("bytes=")
    assert "model.gguf cannot be run" in restarted.status().message.en


@pytest.mark.parametrize(
    ("name", "files"),
    [
        ("o/r", ["m-Q4_K_M.gguf"]),
        ("hf.co/o/r:Q8_0", ["m-Q8_0.gguf"]),
        ("o/r:bf16", ["big/m-BF16-00001-of-00002.gguf", "big/m-BF16-00002-of-00002.gguf"]),
        ("https://huggingface.co/o/r/blob/main/x.gguf?download=true", ["x.gguf"]),
        ("o/r:Q2", []),
    ],
)
def test_a_repository_gives_the_file_meant(name, files):
    listed = ["README.md", "a-mmproj-Q4_K_M.gguf", "m-Q8_0.gguf", "m-Q4_K_M.gguf", "big/m-BF16-00002-of-00002.gguf"]
    source = Source.parse(name)
    assert (source.repo, source.pick(listed)) == ("o/r", files)


@pytest.mark.parametrize(
    ("name", "file"),
    [
        ("o/m-GGUF", "m-UD-Q4_K_M.gguf"),
        ("o/m-GGUF:Q4_0", "m-Q4_0.gguf"),
        ("o/m-GGUF:UD-Q4_K_XL@v1.0", "m-UD-Q4_K_XL.gguf"),
        ("o/m-GGUF:Q6_K", "m-Q6_K.gguf"),
        ("o/m-GGUF:Q8_0", "m-imatrix-Q8_0.gguf"),
        ("o/m-GGUF:F16", "m-F16.gguf"),
        ("o/m-GGUF:Q2_K", None),
        ("o/m-MTP-GGUF:Q4_0", "m-MTP-Q4_0.gguf"),
        ("o/m-GGUF/MTP/mtp-m-Q4_0.gguf", "MTP/mtp-m-Q4_0.gguf"),
    ],
)
def test_drafts_and_projectors_are_passed_over_and_a_tag_is_matched_whole(name, file):
    beside = ["MTP/mtp-m-Q4_0", "m-DRAFT-Q4_K_M", "m-MTP-Q4_0", "eagle3-m-Q2_K", "m-F16.mmproj", "imatrix-Q2_K"]
    models = ["m-Q4_0", "m-UD-Q4_K_M", "m-UD-Q4_K_XL", "m-Q6_K", "m-Q6_K_L", "m-imatrix-Q8_0", "m-BF16", "m-F16"]
    assert Source.parse(name).pick([f"{each}.gguf" for each in beside + models]) == ([file] if file else [])


PIECES = ["http://", "https://", "a", "b.c", "/", "..", ":", "11434", "@", "[", "?", " ", ".gguf", "\0", "~", "語"]


@given(st.lists(st.sampled_from(PIECES), max_size=8).map("".join))
def test_any_address_or_model_name_is_understood_or_refused(text):
    with suppress(BadInput):
        url = clean_url(text)
        assert clean_url(url) == url
    with suppress(BadInput):
        source = Source.parse(text)
        assert ".." not in f"{source.repo}/{source.file}/{source.revision}".split("/")
