from datetime import datetime

from agent.assistant import Assistant
from agent.settings import Settings
from tests.support.app import environment


def test_turns_and_tools_follow_the_clock(tmp_path):
    now = datetime.fromisoformat("2021-03-01T00:30+09:00").timestamp()
    with Assistant(Settings(environment(tmp_path)), clock=lambda: now) as assistant:
        outcome = assistant.chat("local", "明日までにレポート")
        [deadline] = assistant.call_tool("local", "list_deadlines")["deadlines"]
        assert (deadline["date"], deadline["overdue"]) == ("2021-03-02", False)
        assert assistant.call_tool("local", "parse_deadline", text="tomorrow")["date"] == "2021-03-02"
        assert {each.created_at for each in assistant.messages(assistant.thread("local", outcome.thread_id))} == {now}
