import json
from pathlib import Path

from agent.evals.checkup import CONVERSATIONS, USUAL_CALLS, conversations


def test_the_calls_announced_are_about_those_of_the_recording():
    lines = Path(__file__).with_name("replies.jsonl").read_text("utf-8").splitlines()
    recorded = sum(json.loads(line).get("conversation") in CONVERSATIONS for line in lines)
    assert [each.name for each in conversations()] == list(CONVERSATIONS)
    assert abs(recorded - USUAL_CALLS) <= 3
