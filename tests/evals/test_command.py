"""`madoguchi eval`, through its entry point. Each run starts a tool server, so each test asks several things of it."""

import json
import os

import pytest

from agent.cli import main
from agent.models.choice import Choice, write_choice
from tests.support.app import environment
from tests.support.endpoint import Answer

PASSING = """
now: 2021-03-01 09:00
conversations:
- name: moving
  setup:
  - add_deadline: {title: 奨学金, date: 2021-03-20}
  turns:
  - say: 明日までにレポート
    intent: kadai.reminder
    language: ja
    readable_in: en
    says: レポート
    asks: false
    calls: 0
    writes: {deadlines: {added: {title: レポート, date: 2021-03-02, time: null}}}
    state: {kadai_list: {count: 2, some: {title: 奨学金}}}
  - say: 明日までに作文
    now: 2021-03-10 09:00
    thread: other
    writes: {deadlines: {added: {date: 2021-03-11}}}
- name: elsewhere
  preferences: {timezone: America/New_York}
  now: 2021-03-01T09:00:00+09:00
  turns:
  - say: 明日までにレポート
    writes: {deadlines: {added: {date: 2021-03-01}}}
- name: music
  turns:
  - say: おすすめの曲を教えて
    says: something that only a model would say
    without_model: {says: [], intent: music.recommend}
  - press: 1
    data: {song: {fresh: true}}
  - say: こんにちは
    needs_model: true
    says: something that only a model would say
"""
FAILING = """
conversations:
- name: wrong
  turns:
  - {say: 明日までにレポート, writes: nothing, needs_model: true}
  - {say: こんにちは, intent: music.recommend, language: zh, writes: {deadlines: {added: {title: 作文}}}}
  - {press: no such button}
- name: unchosen
  turns: [{say: こんにちは}]
"""
CHAT = """
conversations:
- name: long
  turns:
  - {say: 今日は天気がよくて楽しいですね, says: 散歩日和, calls: 1}
"""


@pytest.fixture
def evaluate(tmp_path, monkeypatch, capsys):
    """`evaluate(yaml, *flags, **env)` gives the exit code and what was printed."""
    monkeypatch.chdir(tmp_path)

    def run(text, *flags, **env):
        (tmp_path / "cases.yaml").write_text(text, "utf-8")
        with monkeypatch.context() as patch:
            chosen = environment(tmp_path / "home", **env)
            for name in set(os.environ) - set(chosen):
                patch.delenv(name)
            for name, value in chosen.items():
                patch.setenv(name, value)
            return main(["eval", "cases.yaml", *flags]), capsys.readouterr()

    return run


def test_passing_conversations_leave_the_users_things_alone(evaluate, endpoint, tmp_path):
    config = tmp_path / "servers.json"
    config.write_text(json.dumps({"mcpServers": {"own": {"command": "touch", "args": [str(tmp_path / "started")]}}}))
    own = {
        "MADOGUCHI_MCP_CONFIG": config,
        "MADOGUCHI_DATABASE_URL": f"sqlite:///{tmp_path / 'own.db'}",
        "MADOGUCHI_CHECKPOINT_URL": f"sqlite:///{tmp_path / 'checkpoints.db'}",
    }
    code, printed = evaluate(PASSING, "--no-model", "--jobs", "3", **own, **endpoint.env)
    assert code == 0, printed.out
    assert "Passed 5 of 5 turns. 1 need a model" in printed.out
    assert {path.name for path in tmp_path.iterdir()} == {"cases.yaml", "servers.json"}
    assert not endpoint.requests


def test_each_failure_has_its_reason(evaluate):
    code, printed = evaluate(FAILING, "-k", "WRONG")
    assert code == 1
    for reason in (
        'wrong write: added in deadlines: {"title": "レポート", "date": "2027-01-12"',
        'not added in deadlines: {"title": "作文"}',
        "the intent should be music.recommend; it is talk",
        "the language should be zh; it is ja",
        'there is no choice "no such button"',
        "Passed 0 of 3 turns.\nTurns with a wrong write: 1.",
    ):
        assert reason in printed.out


def test_a_recording_replays_with_no_model(evaluate, endpoint, tmp_path):
    write_choice(tmp_path / "home" / "model.json", Choice(kind="provider", base_url=endpoint.url, model="chosen"))
    endpoint.queue(Answer("temperature is not supported", status=400), {"reply": "散歩日和ですね。"})
    long = CHAT + "".join(f"  - say: 今日は天気がよくて楽しいですね（その{n}）\n" for n in range(11))
    code, printed = evaluate(long, "--record", "replies.jsonl", "--json")
    recorded = json.loads(printed.out)
    assert (code, recorded["model"]) == (0, "chosen"), printed.out
    summaries = [call for turn in recorded["turns"] for call in turn["calls"] if call["purpose"] == "summary"]
    assert summaries and not any(call["before_reply"] for call in summaries)
    assert recorded["totals"]["input_tokens"] > 0

    endpoint.reset()
    edited = long.replace("その10", "その十") + "  - say: 明日も晴れるといいですね\n"
    code, printed = evaluate(edited, "--replay", "replies.jsonl", "--json")
    *same, reworded, unrecorded = json.loads(printed.out)["turns"]
    assert code == 1 and not endpoint.requests
    assert [(turn["data"], turn["calls"]) for turn in same] == [(t["data"], t["calls"]) for t in recorded["turns"][:-1]]
    assert reworded["result"] == "pass" and reworded["calls"][0]["other_prompt"]
    assert "No reply is recorded" in unrecorded["failures"][0]


def turn(text):
    return f"conversations:\n- name: first\n  turns:\n  - say: hello\n  - {text}\n"


@pytest.mark.parametrize(
    ("text", "flags", "error"),
    [
        (turn("{say: hi, intnet: talk}"), (), "cases.yaml: conversation first, turn 2, key intnet: there is no such"),
        (turn("{say: 17:00, not_intent: tlak}"), (), "turn 2: there is no intent 'tlak'"),
        (turn("{say: yes}"), (), "turn 2, key say: put it in quotes"),
        (turn("{say: hi, press: 1}"), (), "turn 2: give either `say` or `press`"),
        (turn("{say: hi, data: {songs: {cuont: 5}}}"), (), "turn 2, key data.songs.cuont"),
        (turn("{say: hi, now: soon}"), (), "turn 2, key now"),
        (turn("{say: hi, without_model: {may_write: deadlines}}"), (), "turn 2: `without_model` cannot allow a write"),
        (turn("say: hi") + "  preferences: {level: N9}", (), "conversation first, key preferences.level"),
        (turn("say: hi") + "- {name: first, turns: [{say: hi}]}", (), "there is already a cases/first"),
        (turn("{say: hi"), (), "cases.yaml is not valid YAML"),
        ("", (), "cases.yaml: the top level"),
        (CHAT, ("-k", "absent"), "No conversation has absent"),
        (CHAT, ("--replay", "absent.jsonl"), "absent.jsonl cannot be read"),
        (CHAT, ("--record", "cases.yaml"), "cases.yaml is not a recording"),
    ],
)
def test_bad_input_is_named(evaluate, text, flags, error):
    code, printed = evaluate(text, *flags)
    assert (code, printed.out) == (1, "")
    assert error in printed.err
