"""Every connection here goes to this file's own loopback server."""

import gzip
import logging
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from fastmcp.exceptions import ToolError

from mcp_server.deadlines import fetch
from tests.skills.deadlines.test_import import calendar, listed, moodle

TOKEN = "s3cr3t" * 3


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.hosts.append(self.headers["Host"])
        status, headers, body = self.server.answers.pop(0)
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        if body is None:
            self.server.over.wait()
        else:
            self.wfile.write(body if isinstance(body, bytes) else body.encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def lms(monkeypatch):
    monkeypatch.setenv("no_proxy", "*")
    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    server.answers, server.hosts, server.over = [], [], threading.Event()
    server.address = f"http://127.0.0.1:{server.server_port}/calendar/export_execute.php?authtoken={TOKEN}"
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    yield server
    server.over.set()
    server.shutdown()
    server.server_close()


async def test_a_followed_feed_refreshes_and_its_address_shows_nowhere(call, lms, user, caplog):
    caplog.set_level(logging.INFO)
    first = [moodle(1, "a is due"), moodle(2, "unwanted is due")]
    second = calendar(*first, moodle(3, "b is due"))
    lms.answers += [
        (302, {"Location": "/moved"}, ""),
        (200, {}, calendar(*first)),
        (200, {"Content-Encoding": "gzip"}, gzip.compress(second.encode())),
        (200, {}, "Invalid authentication"),
    ]
    preview = await call("preview_calendar_feed", address=lms.address)
    assert await listed(call) == {}
    preview["entries"][1]["take"] = False
    seen = [preview, await call("import_deadlines", entries=preview["entries"], follow_feed=lms.address)]
    assert (await call("refresh_calendar_feeds", older_than_hours=6))["changed"] == 0
    assert (await call("refresh_calendar_feeds"))["changed"] == 1
    (feed,) = (await call("refresh_calendar_feeds"))["feeds"]
    assert "refused this address" in feed["error"]
    assert list(await listed(call)) == ["a", "b"]
    assert TOKEN not in str([*seen, feed, await call("export_deadlines"), caplog.text])

    assert (await call("refresh_calendar_feeds", who=f"{user}-other"))["feeds"] == []
    with pytest.raises(ToolError, match="no longer exists"):
        await call("remove_calendar_feed", feed_id=feed["id"], who=f"{user}-other")
    assert (await call("remove_calendar_feed", feed_id=feed["id"]))["feeds"] == []


@pytest.mark.parametrize(
    ("answers", "code"),
    [
        ([(403, {}, "")], "denied"),
        ([(500, {}, "")], "server_error"),
        ([(200, {}, "<html>Sign in</html>")], "not_calendar"),
        ([(200, {"Content-Encoding": "gzip"}, gzip.compress(b" " * 6_000_000))], "too_large"),
        ([(200, {"Content-Length": "99"}, "BEGIN:VCALENDAR")], "unreachable"),
        ([(302, {"Location": "/again"}, "")] * 6, "not_calendar"),
        ([(200, {}, None)], "slow"),
    ],
)
async def test_a_failure_names_its_cause_and_not_the_address(call, lms, monkeypatch, caplog, answers, code):
    lms.answers += answers
    monkeypatch.setattr(fetch, "TIME_LIMIT", 0.5 if code == "slow" else 60)
    with pytest.raises(ToolError, match=code) as raised:
        await call("preview_calendar_feed", address=lms.address)
    assert TOKEN not in f"{raised.value}{caplog.text}"


@pytest.mark.parametrize(("setting", "value", "code"), [("WEB", "off", "web_off"), ("MULTI_USER", "1", "private")])
async def test_no_request_is_made_when_the_settings_forbid_it(call, lms, monkeypatch, setting, value, code):
    monkeypatch.setenv(f"MADOGUCHI_{setting}", value)
    for address in (lms.address, lms.address.replace("127.0.0.1", "localhost")):
        with pytest.raises(ToolError, match=code):
            await call("preview_calendar_feed", address=address)
    assert lms.hosts == []


async def test_the_guard_connects_to_the_address_it_checked_and_checks_each_redirect(call, lms, monkeypatch):
    """The mock passes for public once. Its name is known only to the guard, so a second look-up would fail."""
    verdicts, looked_up = [True, False], []

    async def resolve(host):
        looked_up.append(host)
        return ["127.0.0.1"]

    monkeypatch.setenv("MADOGUCHI_MULTI_USER", "1")
    monkeypatch.setattr(fetch, "_resolve", resolve)
    monkeypatch.setattr(fetch, "is_public", lambda _: verdicts.pop(0))
    lms.answers.append((302, {"Location": "/inside"}, ""))
    with pytest.raises(ToolError, match="private"):
        await call("preview_calendar_feed", address=lms.address.replace("127.0.0.1", "lms.invalid"))
    assert (looked_up, lms.hosts) == (["lms.invalid"] * 2, [f"lms.invalid:{lms.server_port}"])


def test_which_addresses_are_public():
    private = "127.0.0.1 10.1.2.3 172.16.0.1 192.168.1.1 169.254.1.1 100.64.0.1 0.0.0.0 224.0.0.1 ::1 :: fd00::1"
    wrapped = "fe80::1%eth0 ::ffff:10.0.0.1 64:ff9b::a00:1 2002:a00:1:: ::a00:1"
    assert [address for address in f"{private} {wrapped}".split() if fetch.is_public(address)] == []
    assert all(map(fetch.is_public, ["133.11.0.1", "2400:4000::1", "64:ff9b::850b:1"]))


def test_only_web_addresses_are_feeds():
    assert str(fetch.parse_address(" webcal://lms.example/a.ics ")) == "https://lms.example/a.ics"
    for address in (
        "",
        "lms.example",
        "file:///a.ics",
        "ftp://lms.example/a",
        "https://",
        "https://a b",
        "http://a:99999",
    ):
        with pytest.raises(ToolError, match="bad_address"):
            fetch.parse_address(address)
