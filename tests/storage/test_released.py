"""What each released format stored still opens whole. Add files for a new format; never rewrite these."""

import subprocess
import sys
from pathlib import Path

from tests.support.app import ROOT, environment

RELEASED = Path(__file__).with_name("released")


def test_a_backup_of_format_1_opens_and_goes_on(open_assistant, tmp_path):
    restore = [sys.executable, "-m", "agent", "restore", RELEASED / "backup-1.zip"]
    subprocess.run(restore, cwd=ROOT, env=environment(tmp_path / "home"), check=True)
    assistant = open_assistant()
    thread = assistant.thread("local", "kept")
    assert len(assistant.messages(thread)) == 10 and assistant.preferences("local").level == "N2"
    assert assistant.inspection.turn(thread, 2)["route"]["intent"] == "kadai.reminder"
    assert len(assistant.state(thread)["recommended_tracks"]) == 1
    assert "経済学" in assistant.memory.facts("local")[0].text
    assert [item["date"] for item in assistant.call_tool("local", "list_deadlines")["deadlines"]] == ["2031-01-10"]
    assert "在留カード" in str(assistant.call_tool("local", "get_recent_results"))
    assert "250,000" in assistant.chat("local", "ひかり商会の評価を教えて", "kept").data["text"]


def test_a_thread_export_of_format_1_imports(assistant, user):
    thread, _ = assistant.import_thread(user, (RELEASED / "thread-1.json").read_bytes())
    assert thread.turn_count == 5 and assistant.inspection.turn(thread, 2)["tool_calls"]
    assert assistant.chat(user, "こんにちは", thread.id).status == "done"
