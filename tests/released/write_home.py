"""`python -m tests.released.write_home N` stores format N's folder, backup and export, as this code writes them."""

import contextlib
import datetime as dt
import sqlite3
import sys
import tempfile
import zipfile
from pathlib import Path

from agent.assistant import Assistant
from agent.settings import Settings
from agent.storage.backup import back_up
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
JOB_HUNT = [
    "日立の二次面接に通った。最終は2099年1月27日14時",
    "2099年1月5日から毎週月曜に小テスト",
    "私は札幌に住んでいます。",
    "昨日は公園で散歩しました。",
]
DRAFT = ["私はサークルで会計を担当しました。", "私はサークルの会計として、支出を二割減らしました。"]


def hunt_for_a_job(assistant):
    """What format 2 added. Another user has a thread of this name already."""
    for text in JOB_HUNT:
        assistant.send("lin", text, "saved").settled.wait()
    thread = assistant.thread("lin", "saved")
    assistant.call_tool(
        "lin", "draft_save", edits=[{"title": "ガクチカ", "versions": [{"text": text} for text in DRAFT]}]
    )
    assistant.memory.forget_fact("lin", assistant.memory.facts("lin")[0].id)
    assistant.turns.rate(thread, 1, "up")
    assistant.travel.replay(thread, 4, text="昨日は海で泳ぎました。").settled.wait()
    assistant.lessons.teach(thread, 4, "music.recommend")
    return assistant.export(thread)


def write(number):
    stored = ROOT / "tests" / "storage" / "released"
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
            (stored / f"thread-{number}.json").write_text(hunt_for_a_job(assistant), "utf-8")
        servers, _ = diary_config(Path(folder))
        with Assistant(Settings(environment(home, **servers, **endpoint.env))) as assistant:
            assistant.run(assistant.toolbox.ready())
            follow(endpoint, *STEPS)
            assistant.chat("mei", "diaryサーバーに今日のことを書いて", "approval")
            assert assistant.answer(assistant.thread("mei", "approval"), "approve").outcome.result().status == "waiting"
        back_up(Settings(environment(home)), stored / f"backup-{number}.zip")
        for database in home.glob("*.db"):
            with contextlib.closing(sqlite3.connect(database)) as connection:
                connection.execute("VACUUM")
        with zipfile.ZipFile(
            Path(__file__).with_name(f"home-{number}.zip"), "w", zipfile.ZIP_DEFLATED, compresslevel=9
        ) as archive:
            for kept in sorted(filter(Path.is_file, home.rglob("*"))):
                content = kept.read_bytes()
                assert not any(str(path).encode() in content for path in (folder, ROOT, sys.prefix, Path.home())), kept
                archive.writestr(kept.relative_to(home).as_posix(), content)


if __name__ == "__main__":
    write(sys.argv[1])
