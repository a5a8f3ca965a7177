"""`python -m tests.released.write_home tests/released/home-N.zip` stores a data folder as this code writes it."""

import contextlib
import datetime as dt
import sqlite3
import sys
import tempfile
import zipfile
from pathlib import Path

from agent.assistant import Assistant
from agent.settings import Settings
from tests.skills.research.scripts import diary_config, follow
from tests.support.app import ROOT, environment
from tests.support.endpoint import Endpoint

THREADS = {
    "saved": [
        "2099年1月9日17時までに経済学のレポートを出さなきゃ",
        "私は大阪に住んでいます。",
        "昨日の映画は面白いでした。",
    ],
    "deadline": ["作文は2099年2月30日まで、小テストは2099年1月5日"],
    "company": ["Tell me about Mitsui"],
    "music": ["今日はとても疲れました"],
}
INTERVIEW = ["トヨタの面接の練習をしたいです", "はじめまして。リンと申します。大学で経済学を勉強しています。"]
STEPS = [[("diary__write_entry", {"text": "一"})], [("diary__write_entry", {"text": "二"})], "書きました[1]。"]


def write(file):
    with tempfile.TemporaryDirectory() as folder, contextlib.closing(Endpoint()) as endpoint:
        home = Path(folder, "home")
        with Assistant(Settings(environment(home))) as assistant:
            assistant.save_preferences("mei", level="N3")
            assistant.notebook.save_word("mei", "締切", "しめきり", "deadline")
            for thread, texts in THREADS.items():
                for text in texts:
                    assistant.send("mei", text, thread).settled.wait()
            # An interview left alone is abandoned, so this one is held in the future.
            ahead = dt.datetime(2098, 1, 1, tzinfo=dt.UTC).timestamp()
            for text in INTERVIEW:
                assistant._runner.send("mei", "interview", text, asked_at=ahead).settled.wait()
        servers, _ = diary_config(Path(folder))
        with Assistant(Settings(environment(home, **servers, **endpoint.env))) as assistant:
            assistant.run(assistant.toolbox.ready())
            follow(endpoint, *STEPS)
            assistant.chat("mei", "diaryサーバーに今日のことを書いて", "approval")
            assert assistant.answer(assistant.thread("mei", "approval"), "approve").outcome.result().status == "waiting"
        for database in home.glob("*.db"):
            with contextlib.closing(sqlite3.connect(database)) as connection:
                connection.execute("VACUUM")
        with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=9) as archive:
            for kept in sorted(filter(Path.is_file, home.rglob("*"))):
                content = kept.read_bytes()
                assert not any(str(path).encode() in content for path in (folder, ROOT, sys.prefix, Path.home())), kept
                archive.writestr(kept.relative_to(home).as_posix(), content)


if __name__ == "__main__":
    write(sys.argv[1])
