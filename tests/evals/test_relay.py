import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import httpx

from benchmarks.week import waves
from tests.support.app import ROOT, eventually

RELAY = [sys.executable, "-m", "benchmarks.relay"]
SCHEMA = {"type": "object", "properties": {"reply": {"type": "string"}, "tags": {"type": "array"}}}


def test_the_relay_holds_a_request_until_its_answer_fits(tmp_path):
    def exchange(name, answers=""):
        command = [*RELAY, "next", tmp_path, "--as", name, "--wait", "0", "--gather", "0"]
        return subprocess.run(command, input=answers, cwd=ROOT, capture_output=True, text=True, check=True).stdout

    def ask(number, **fields):
        messages = [{"role": "system", "content": "Be brief."}, {"role": "user", "content": "こんにちは"}]
        sent = pool.submit(httpx.post, f"{url}/chat/completions", json={"messages": messages, **fields}, timeout=200)
        eventually((tmp_path / "waiting" / f"{number}.json").exists)
        return lambda: sent.result().json()["choices"][0]["message"]

    with (
        ThreadPoolExecutor() as pool,
        subprocess.Popen([*RELAY, "serve", tmp_path], cwd=ROOT, stdout=subprocess.PIPE, text=True) as server,
    ):
        try:
            url = next(line for line in server.stdout if "BASE_URL" in line).strip().partition("=")[2]
            first = ask(1, response_format={"json_schema": {"schema": SCHEMA}})
            assert "@@ 1\n[system]\n(T1:)\nBe brief.\n[user]\nこんにちは" in exchange("a")
            assert "not yours" in exchange("b", "@@ 1\n{}")
            assert "HANDED BACK, not valid JSON" in exchange("a", "@@ 1\n{reply")
            assert "HANDED BACK, at $.reply" in exchange("a", '@@ 1\n{"reply": 5}')
            second = ask(2, tools=[{"function": {"name": "look"}}])
            assert "(same as T1)" in exchange("a", '@@ 1\n{"reply": "はい"}')
            assert first()["content"] == '{"reply": "はい", "tags": []}'
            exchange("a", '@@ 2\n{"tool_calls": [{"name": "look", "arguments": {}}]}')
            assert second()["tool_calls"][0]["function"] == {"name": "look", "arguments": "{}"}
        finally:
            server.terminate()


def test_a_wave_ends_at_a_repeated_thread_a_break_or_its_size():
    rows = [{"n": n, "thread": thread} for n, thread in enumerate("abacdefg", 1)]
    assert [[row["n"] for row in wave] for wave in waves(rows, 3, {7})] == [[1, 2], [3, 4, 5], [6], [7, 8]]
