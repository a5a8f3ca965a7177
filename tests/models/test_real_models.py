"""The embedded runtime with real weights. They are downloaded once into the cache folder."""

import asyncio
import os
import random
import subprocess
import sys
from typing import Literal

import httpx
import numpy as np
import psutil
import pytest
from pydantic import BaseModel

from agent.errors import ModelError
from agent.models import runtime
from agent.models.chat import ChatClient
from agent.models.downloads import DownloadError
from agent.models.embeddings import TOKENS, Embedder
from agent.models.size import Sizes
from agent.models.structured import parse, strict_schema
from agent.reading import prose
from agent.settings import Settings
from agent.skills.talk import practice
from tests.support.app import ROOT, eventually
from tests.support.granite import granite

REAL = Settings({**os.environ, "MADOGUCHI_EMBEDDINGS": "on"})
MINILM = REAL.cache / "models" / f"{Embedder.name}.gguf"


class CtrlC:
    """As a timeout, it interrupts the wait."""

    def __index__(self):
        raise KeyboardInterrupt


class Colour(BaseModel):
    colour: Literal["blue", "green", "red"]
    bright: bool


def servers(parent=None):
    return [
        process
        for process in psutil.process_iter(["ppid", "cmdline"])
        if process.info["ppid"] == (parent or os.getpid())
        and str(runtime.SCRIPTS) in " ".join(process.info["cmdline"] or ())
    ]


@pytest.fixture(scope="module")
def embedder():
    others = servers()
    embedder = Embedder(REAL)
    embedder.start()
    if not embedder.wait():
        pytest.skip(embedder.problem.en)
    yield embedder, next(server for server in servers() if server not in others)
    embedder.close()


def test_meaning_carries_across_languages(embedder):
    vectors = embedder[0].embed(["猫が好きです", "I like cats", "我喜欢猫", "レポートの締切は金曜日"])
    alike = vectors @ vectors[0]
    assert vectors.dtype == np.float32
    assert min(alike[:3]) > 0.9 > 0.3 > alike[3]


def test_a_topic_is_found_by_meaning_and_its_vectors_are_kept(embedder, monkeypatch):
    text = "ペンギンとキリンを見た"
    assert practice.nearest_topic(text, embedder[0]) == "animals"
    practice._topic_vectors.cache_clear()
    asked, embed = [], embedder[0].embed
    monkeypatch.setattr(embedder[0], "embed", lambda texts: asked.extend(texts) or embed(texts))
    assert practice.nearest_topic(text, embedder[0]) == "animals" and asked == [text]


def test_any_text_has_a_unit_vector(embedder):
    vectors = embedder[0].embed(["", "\0", "\ud800", "ﷺ" * 500, "漢 " * 10_000, "a " * 60, "鬱" * 120, "</s>"])
    assert np.allclose(np.linalg.norm(vectors, axis=1), 1, atol=1e-4)
    assert embedder[0].embed([]).shape == (0, 384)


def test_the_vectors_are_those_of_the_whole_model_in_a_fraction_of_its_memory(embedder):
    """Earlier releases stored what llama.cpp made with its own vocabulary."""
    chance, signs = random.Random(0), [*"do潤.▁\u200b\x01\x7f\ufeff😀あ鬱1\U00018a57", "<s>", "</s>", "<mask>"]
    texts = ["list my to-do list", "明日の面接が不安です。", "我在做个东西", "Tôi là sinh viên", "長い話。" * 99]
    texts += ["".join(chance.choices(signs, k=8)) for _ in range(25)]
    whole = runtime.Runtime(MINILM, 1, embedding=True, n_ctx=2 * TOKENS, n_batch=TOKENS, n_ubatch=TOKENS)
    try:
        whole.start()
        key = {"Authorization": f"Bearer {whole.key}"}
        with httpx.Client(base_url=whole.address, headers=key, trust_env=False, timeout=60) as client:
            for text, ours in zip(texts, embedder[0].embed(texts), strict=True):
                tokens = client.post("/tokenize", json={"content": text, "add_special": True}).json()["tokens"]
                answer = client.post("/v1/embeddings", json={"input": [[*tokens[:-1][: TOKENS - 1], tokens[-1]]]})
                assert np.allclose(ours, answer.json()["data"][0]["embedding"], atol=1e-5), text
    finally:
        whole.close()
    assert embedder[1].memory_info().rss < MINILM.stat().st_size


def test_an_interrupted_wait_gives_no_later_text_the_wrong_vector(embedder, monkeypatch):
    child = runtime.Runtime(MINILM, 1, "embed", embedding=True, n_ctx=2 * TOKENS, n_batch=TOKENS, n_ubatch=TOKENS)
    try:
        child.start()
        with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
            patch.setattr(runtime, "ANSWERS_WITHIN", CtrlC())
            child.ask("one text")
        assert child.ask("another") is None
    finally:
        child.close()


@pytest.mark.parametrize("endless", [False, True])
def test_a_damaged_embedding_model_is_named(embedder, tmp_path, endless):
    with MINILM.open("rb") as file:
        head = file.read(1000)
    count = (250_002).to_bytes(8, "little")
    (path := tmp_path / "cut.gguf").write_bytes(head.replace(count, b"\xff" * 8) if endless else head)
    with pytest.raises(ModelError, match=r"cut\.gguf cannot be run \(EOFError: the file is cut short"):
        runtime.Runtime(path, 1, "embed").start()


def test_a_killed_runtime_comes_back(embedder):
    embedder[1].kill()
    eventually(lambda: embedder[0].embed(["a text not seen before"]) is not None)
    assert embedder[0].status == "ready"


def test_the_runtime_does_not_outlive_a_killed_app(embedder):
    program = (
        "from agent.models.embeddings import *; e = Embedder(Settings({**os.environ, 'MADOGUCHI_EMBEDDINGS': 'on'}));"
        "e.start(); input()"
    )
    with subprocess.Popen([sys.executable, "-c", program], cwd=ROOT, stdin=subprocess.PIPE) as app:
        (server,) = eventually(lambda: servers(app.pid))
        app.kill()

    def ended():
        try:
            return server.status() == psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return True

    assert eventually(ended)


def test_without_the_model_there_are_no_vectors_and_a_reason(settings_with, hub):
    for env, download in (({"MADOGUCHI_EMBEDDINGS": "off"}, True), ({}, False)):
        idle = Embedder(settings_with(**env))
        idle.start(download)
        assert (idle.wait(), idle.embed(["text"]), hub.requests) == (False, None, [])
    hub.status = 403
    refused = Embedder(settings_with())
    refused.start()
    assert not refused.wait()
    assert "403" in refused.problem.en


@pytest.mark.parametrize(
    ("program", "words"),
    [
        ("import signal, resource as r; r.setrlimit(r.RLIMIT_CORE, (0, 0)); signal.raise_signal(4)", "lacks AVX2"),
        ("raise ImportError('libgomp.so.1: cannot open shared object file')", "apt install libgomp1"),
        ("import signal; signal.raise_signal(9)", "lack of memory"),
    ],
)
def test_a_runtime_that_cannot_load_is_explained(tmp_path, monkeypatch, program, words):
    (tmp_path / "xllamacpp.py").write_text(program)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    with pytest.raises(ModelError, match=words):
        runtime.Runtime(tmp_path / "model.gguf", 1).start()


async def test_a_model_is_downloaded_loaded_streamed_and_held_to_a_schema(start_models, hub):
    try:
        hub.files["tests/granite/granite-Q8_0.gguf"] = await asyncio.to_thread(granite, REAL)
    except DownloadError as error:
        pytest.skip(str(error))
    others = servers()
    models = start_models(MADOGUCHI_GGUF="tests/granite", MADOGUCHI_CONTEXT_TOKENS="2048")
    eventually(lambda: models.status().state in ("ready", "failed"), 200)
    endpoint = models.current()
    assert endpoint, models.status().message.en
    assert (endpoint.embedded, endpoint.json_schema, endpoint.context_tokens) == (True, True, 2048)
    assert endpoint.api_key in models.secrets()
    await (sizes := Sizes(models.settings)).learn(endpoint)  # the name does not tell, so the server does
    assert sizes.is_small(endpoint)

    client, pieces = ChatClient(models.settings), []
    parameters = client.parameters(endpoint, temperature=0, reply_tokens=60, schema=("Colour", strict_schema(Colour)))
    question = [{"role": "user", "content": "What colour is the sky?"}]
    answer = await client.complete(endpoint, question, parameters, {}, pieces.append)
    await client.close()
    assert parse(Colour, answer.text).colour in ("blue", "green", "red")
    assert len(pieces) > 1

    models.close()
    assert set(servers()) <= set(others)
    hub.requests.clear()
    assert start_models(download=False, MADOGUCHI_GGUF="tests/granite").status().state == "loading"
    assert hub.requests == []


def test_a_weak_model_is_no_worse_than_none(open_assistant, monkeypatch, user):
    """First as it is used, and then with the whole prompt, where only the checks stand between it and the user."""
    try:
        app = open_assistant(MADOGUCHI_MODEL="", MADOGUCHI_GGUF=granite(REAL), MADOGUCHI_CONTEXT_TOKENS=4096)
    except DownloadError as error:
        pytest.skip(str(error))
    eventually(app.models.current, 200)
    thread = app.chat(user, "2099年3月15日までにレポート").thread_id
    limited = app.chat(user, "昨日は電車が高いでした。", thread).data
    assert "too small" in limited["notice"]["en"] and "高かった" in limited["suggestion"]

    monkeypatch.setattr(Sizes, "is_small", lambda *_: False)
    text = "今日は寒いですね"
    outcome = app.chat(user, text)
    (call, *_) = app.inspection.turn(app.thread(user, outcome.thread_id), 1)["model_calls"]
    assert call["reply"], call["error"]
    if outcome.error:  # it ran on to its limit, which talk shows as an error
        assert "cut off" in str(outcome.error)
    else:
        assert prose.is_in(outcome.data["text"], "ja") and not prose.echoes(outcome.data["text"], text)
    assert [each["date"] for each in app.call_tool(user, "list_deadlines")["deadlines"]] == ["2099-03-15"]
