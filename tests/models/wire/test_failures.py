"""Retries, errors in plain words, and proxies."""

import json
import os
import socket
import socketserver
import threading

import pytest

from agent.errors import ModelError
from agent.models import chat, network
from agent.models.endpoint import Endpoint
from agent.models.probe import chat_models, follows_schema
from agent.models.wire import dialect, wording
from agent.models.wire.failures import Refusal
from agent.settings import Settings
from tests.models.wire import mocks
from tests.models.wire.server import Raw, chunk, error, event, stream

FINE = stream("はい。")
KEY = "key-0123456789"
PAGE = "<!DOCTYPE html><html><head><title>502 Bad &amp; Gateway</title></head><body><p>nginx</p></body></html>"
NOON = "Fri, 25 Dec 2026 12:00:00 GMT"


@pytest.fixture(autouse=True)
def short_pauses(monkeypatch):
    monkeypatch.setattr(chat, "_PAUSES", (0.001, 0.001))


async def test_a_passing_refusal_is_tried_twice_more(complete, server):
    inside = event({"error": {"type": "overloaded_error", "message": "Overloaded"}})
    assert (await complete(error("Slow down", 429, {"Retry-After": "0.05"}), inside, FINE)).text == "はい。"
    assert complete.report["retries"] == [{"status": 429, "seconds": 0.05}, {"status": 503, "seconds": 0}]
    with pytest.raises(ModelError, match="502"):
        await complete(*[Raw(PAGE, 502)] * 4)
    assert len(server.queue) == 1


async def test_what_waiting_will_not_mend_is_reported_at_once(complete):
    daily = {"message": "Quota", "details": [{"quotaId": "RequestsPerDayPerProject"}, {"retryDelay": "1s"}]}
    for answer, words in [
        (error("Slow down", 429, {"Retry-After": "600"}), "wait 10 minutes"),
        (error("Back soon", 503, {"Retry-After": NOON.replace(":00:00", ":01:30"), "Date": NOON}), "wait 90 seconds"),
        (error("You exceeded your current quota", 429, code="insufficient_quota"), "used up"),
        (Raw([{"error": daily}], 429), "used up"),
        (error("Bad", 400), "400"),
        (chunk(content="はい") + event({"error": {"code": 502, "message": "Gone"}}), "Gone"),
        ({"error": "No model is loaded"}, "No model is loaded"),
        ({"detail": "Unexpected endpoint"}, "Unexpected endpoint"),
        ('event: error\ndata: {"message": "Context size exceeded"}\n\n', "more than the model can read"),
        (stream({"refusal": "I will not."}), "declined.*I will not"),
        ("<html><title>Campus Wi-Fi</title></html>", "sign in.*Campus Wi-Fi"),
    ]:
        with pytest.raises(ModelError, match=words):
            await complete(answer, FINE)
        assert "retries" not in complete.report


@pytest.mark.parametrize(
    ("body", "headers", "seconds"),
    [
        ("", {"retry-after-ms": "250", "retry-after": "1"}, 0.25),
        ("", {"retry-after": "Thu, 01 Jan 1970 00:00:00 GMT"}, 0),
        ("", {"retry-after": "soon"}, None),
        ("", {"retry-after": "-5"}, None),
        ({"message": "You exceeded your current quota", "details": [{"retryDelay": "7s"}]}, {}, 7),
        ({"message": "Please try again in 120ms."}, {}, 0.12),
    ],
)
def test_the_wait_is_read_where_it_is_given(body, headers, seconds):
    refusal = Refusal(429, body, headers)
    assert refusal.retry_after == seconds and refusal.may_pass


@pytest.mark.parametrize(
    ("status", "body", "cause"),
    [
        (502, PAGE, "502 Bad & Gateway"),
        (502, "<html><body><center>down</center></body></html>", ""),
        (400, [{"error": {"code": 400, "message": "Bad {name}"}}], "Bad {name}"),
        (422, {"detail": [{"loc": ["body", "model"], "msg": "Field required"}]}, "model: Field required"),
        (400, {"message": "Provider error", "metadata": {"raw": json.dumps({"error": {"message": "Deep"}})}}, "Deep"),
        (500, {"message": "Error code: 400 - [{'error': {'message': \"It's off\"}}]"}, "It's off"),
        (500, "[{'odd': 1}]", ""),
        (500, {"odd": [1]}, ""),
        (403, {"message": "Region not supported"}, "Region not supported"),
        (401, {"message": f"Wrong: {KEY}, or key-01****6789."}, "Wrong: ***, or ***."),
    ],
)
def test_an_error_is_a_sentence_with_the_providers_cause(status, body, cause):
    phrase = wording.refused(Refusal(status, body), Endpoint("m", "", KEY))
    assert len({phrase.ja, phrase.en, phrase.zh}) == 3
    assert phrase.en.partition("The provider said: ")[2] == (f"“{cause}”" if cause else "")
    assert cause in phrase.ja and cause in phrase.zh and str(status) in phrase.ja


@pytest.mark.parametrize(
    ("status", "cause", "lesson"),
    [
        (400, "gemma3:latest does not support tools", "tools"),
        (404, "No endpoints found that support tool use.", "tools"),
        (500, "tools param requires --jinja flag", "tools"),
        (400, '"auto" tool choice requires --enable-auto-tool-choice and --tool-call-parser to be set', "tools"),
        (500, "error parsing tool call: unexpected end of JSON input", None),
        (400, "Unknown tool_call_id", None),
        (429, "Tools are not supported at this rate", None),
    ],
)
def test_a_refusal_of_tools_is_told_from_other_errors(status, cause, lesson):
    assert dialect.lesson(Refusal(status, cause), {"tools": []}, []) == lesson


def test_a_schema_that_is_too_much_costs_no_other_its_schema():
    def asking(name):
        schema = {"properties": {"maximum": {"type": "integer", "maximum": 5}}}
        return {"response_format": {"type": "json_schema", "json_schema": {"name": name, "schema": schema}}}

    def after(cause, name):
        refused = frozenset({dialect.lesson(Refusal(400, cause), asking("Big"), [])})
        return dialect.fields(asking(name), refused)["response_format"]

    assert after("Schema is too complex for compilation.", "Big") == {"type": "json_object"}
    assert after("Schema is too complex for compilation.", "Small")["type"] == "json_schema"
    relaxed = after("schema: For 'integer' type, property 'maximum' is not supported", "Big")
    assert relaxed["json_schema"]["schema"] == {"properties": {"maximum": {"type": "integer"}}}


@pytest.mark.parametrize(
    ("url", "setting", "seconds"),
    [
        ("http://127.0.0.1:8080/v1", "", 600),
        ("http://desktop.invalid:11434/v1", "", 600),
        ("https://models.invalid/v1", "", 60),
        ("http://localhost:1234/v1", "30", 30),
    ],
)
def test_a_model_of_ones_own_gets_patience(url, setting, seconds):
    assert chat.patience(Settings({"MADOGUCHI_MODEL_TIMEOUT": setting}), Endpoint("m", url)) == seconds


class _Socks(socketserver.StreamRequestHandler):
    """Notes the host that it is asked for, and connects to the test's server whatever that is."""

    def handle(self):
        self.rfile.read(self.rfile.read(2)[1])
        self.wfile.write(b"\x05\x00")
        self.server.asked.append(self.rfile.read(self.rfile.read(5)[4] + 2)[:-2].decode())
        self.wfile.write(b"\x05\x00\x00\x01" + bytes(6))
        with socket.create_connection(self.server.target) as target:
            threading.Thread(target=_copy, args=(target, self.connection), daemon=True).start()
            _copy(self.connection, target)


def _copy(source, sink):
    try:
        while data := source.recv(65536):
            sink.sendall(data)
    except OSError:
        pass


@pytest.fixture
def socks(server, monkeypatch):
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)
    proxy = socketserver.ThreadingTCPServer(("127.0.0.1", 0), _Socks)
    proxy.daemon_threads, proxy.asked, proxy.target = True, [], server.server_address
    threading.Thread(target=proxy.serve_forever, args=(0.02,), daemon=True).start()
    monkeypatch.setenv("ALL_PROXY", f"socks://127.0.0.1:{proxy.server_address[1]}")
    yield proxy
    proxy.shutdown()
    proxy.server_close()


async def test_only_other_computers_are_reached_through_the_proxy(complete, server, socks):
    for url, asked in [(server.url, []), ("http://models.invalid/v1", ["models.invalid"] * 2)]:
        assert (await complete(FINE, url=url)).text == "はい。"
        assert chat_models(Endpoint("m", url)) == ["m"]
        assert socks.asked == asked


def test_which_proxy_an_address_gets(socks, monkeypatch):
    monkeypatch.setenv("HTTPS_PROXY", "me:secret@127.0.0.1:1")
    monkeypatch.setenv("NO_PROXY", ".campus.invalid")
    direct = ["localhost:1", "LOCALHOST.", "a.localhost", "127.0.0.2", "[::1]:1", "0.0.0.0:1", "ai.campus.invalid:1"]
    assert [network.proxy_for(f"https://{host}/v1") for host in direct] == [None] * len(direct)
    assert network.proxy_for("https://localhost.invalid/v1") == "http://me:secret@127.0.0.1:1"
    monkeypatch.setenv("HTTPS_PROXY", "socks4://me:secret@127.0.0.1:1")
    with pytest.raises(ModelError, match="proxy setting") as raised:
        network.proxy_for("https://models.invalid/v1")
    assert "secret" not in str(raised.value)


def test_the_connection_test_reaches_a_model_that_has_only_the_responses_api(server):
    server.answer = mocks.responses_only
    assert follows_schema(Endpoint("pro", server.url)) is False  # the mock's model does not say "ready"
    assert server.requests[-1]["text"]["format"]["name"] == "Check"


def test_the_connection_test_reads_a_stream_with_reasoning(server):
    server.queue = [stream("<think>Easy.</think>", '{"verdict": "ready"}')]
    assert follows_schema(Endpoint("m", server.url))


@pytest.mark.parametrize(
    ("answer", "words"),
    [
        (Raw({"error": {"message": "Your balance is used up", "code": 402}}), "balance is used up"),
        (Raw({"error": [{"message": f"Not for {KEY}"}]}, 400), "Not for"),
        (error(PAGE, 502), "502 Bad & Gateway"),
        (Raw(PAGE), "OpenAI-compatible"),
        (Raw({"ok": True}), "OpenAI-compatible"),
        (stream(" "), "empty"),
    ],
)
def test_the_connection_test_fails_in_plain_words(server, answer, words):
    server.answer = lambda *_: answer
    with pytest.raises(ModelError, match=words) as raised:
        follows_schema(Endpoint("m", server.url, KEY))
    assert not any(raw in str(raised.value) for raw in ("<", "[{", KEY))
