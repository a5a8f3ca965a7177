"""Marks equal the prompt, whatever was edited, failed, pinned or over the budget."""

import random
import re

import pytest

from agent import services
from agent.turn import prompt
from tests.support.endpoint import fields_of
from tests.support.turns import prompt_text

WORD = re.compile(r"[a-z]+\d+x")


class Conversation:
    """Each text has a word of its own, so that a prompt shows which texts it holds."""

    def __init__(self, assistant, endpoint, user, seed):
        self.app, self.endpoint, self.user, self.random = assistant, endpoint, user, random.Random(seed)
        self.thread_id, self.count, self.gone = user, 0, set()
        endpoint.script = self.answer

    @property
    def thread(self):
        return self.app.thread(self.user, self.thread_id)

    def text(self, kind):
        self.count += 1
        return f"{'と'.join(self.random.sample('山川海空雨雪花鳥風月森星犬猫魚', 8))}の公園です。{kind}{self.count}x"

    def answer(self, request):
        if fields_of(request) == {"summary"}:
            return {"summary": self.random.choice(["They talked about a park.", ""])}
        return {"reply": self.text("reply")} if "reply" in fields_of(request) else None

    def say(self, text=None):
        live = self.app._runner.send(self.user, self.thread_id, text or self.text("asked"), intent="talk")
        live.settled.wait()
        return live.outcome.result()

    def fail(self):
        """Leaves a message as a process that died would."""
        self.app.engine.services.turns.begin(self.thread, self.text("failed"), None, None)

    def pin(self):
        self.app.pin(self.thread, self.random.choice(self.app.messages(self.thread)).id)

    def edit(self):
        window = self.app.state(self.thread)["messages"]
        for _ in range(min(2, len(window) - 1)):
            chosen = window[place := self.random.randrange(len(window))]
            self.gone |= set(WORD.findall(chosen["content"]))
            window[place : place + 1] = self.random.choice([[], [chosen | {"content": self.text("edited")}]])
        if self.random.random() < 0.3 and len(window) < 20:
            window.append({"role": "assistant", "content": self.text("added"), "turn": self.thread.turn_count})
        self.thread_id = self.app.travel.fork(self.thread, self.thread.turn_count, {"messages": window}).id

    def check(self):
        thread, inspection = self.thread, self.app.inspection
        turn, reasons = inspection.turn(thread, thread.turn_count), set()
        for call in turn["model_calls"]:
            sent = prompt_text(call)
            words, accounted = set(WORD.findall(sent)), set()
            assert not words & self.gone
            fates = inspection.fates(thread, turn, call)
            assert inspection.outline(thread, turn, call) == [(fate.message.turn, fate.mark) for fate in fates]
            for fate in fates:
                text = fate.sent_as or fate.message.content
                word = next(iter(WORD.findall(text)), text)
                if fate.mark in ("sent", "pinned", "recalled"):
                    assert (word if fate.reason in ("recalled", "in_part") else text) in sent, fate
                elif fate.mark == "summarised":
                    assert "Summary of the earlier" in sent, fate
                    assert fate.reason != "summary" or word in words or "They talked about a park." in sent, fate
                    assert fate.reason != "not_extracted" or not word.startswith("failed"), fate
                accounted |= {word} if fate.mark != "dropped" else set()
                reasons.add(fate.reason)
            # A message that an edit added is in no transcript, so once it has left the window it has no mark.
            extracts = set(WORD.findall(turn["steps"][0]["state"]["history_summary"]))
            assert words <= accounted | {word for word in extracts if word.startswith(("edited", "added"))}
        return reasons


@pytest.mark.parametrize("seed", [2, 5])
def test_marks_agree_with_the_prompt(model_assistant, endpoint, user, monkeypatch, seed):
    talk, reasons = Conversation(model_assistant, endpoint, user, seed), set()
    talk.say()
    least = model_assistant.inspection.turn(talk.thread, 1)["model_calls"][0]["estimate"]
    for _ in range(14):
        for act in (talk.edit, talk.pin, talk.fail):
            if talk.random.random() < 0.3:
                act()
        budget = least + talk.random.choice([80, 300, 4000, 4000])
        for module in (services, prompt):
            monkeypatch.setattr(module, "budget_for", lambda _, budget=budget: budget)
        assert talk.say().status == "done"
        reasons |= talk.check()
    assert reasons >= {"edited", "removed", "budget", "window"} and reasons & {"summary", "not_extracted"}


def test_an_edit_that_the_first_release_stored_is_found_in_its_record(assistant, endpoint, user):
    talk, engine = Conversation(assistant, endpoint, user, 0), assistant.engine
    talk.say()
    asked, reply = assistant.state(talk.thread)["messages"]
    talk.thread_id = assistant.travel.fork(talk.thread, 1, {"messages": [asked | {"content": "直した"}]}).id
    record = engine.services.turns.record(talk.thread, 1)
    del record["before"]["edited_messages"], record["steps"][-1]["changes"]["edited_messages"]
    engine.services.turns.save_record(talk.thread, 1, record)
    engine.run(engine.checkpoints.delete(talk.thread_id))
    engine.run(engine.write_state(talk.thread_id, assistant.inspection.turn(talk.thread, 1)["state"]))
    for thread_id in (assistant.travel.fork(talk.thread, 1).id, talk.thread_id):
        talk.thread_id = thread_id
        talk.say()
        assert assistant.state(talk.thread)["edited_messages"] == {asked["id"]: "直した", reply["id"]: None}


def test_the_fact_of_a_removed_message_stays_out_of_that_branch_alone(model_assistant, endpoint, user):
    talk = Conversation(model_assistant, endpoint, user, 0)
    talk.say("私は札幌に住んでいます")
    talk.say()
    original, window = talk.thread, model_assistant.state(talk.thread)["messages"]
    kept = [{"role": each["role"], "content": each["content"]} for each in window[2:]]
    talk.thread_id = model_assistant.travel.fork(original, 2, {"messages": kept}).id
    assert model_assistant.state(talk.thread)["edited_messages"] == {each["id"]: None for each in window[:2]}
    for thread_id, told in ((talk.thread_id, False), (original.id, True)):
        talk.thread_id = thread_id
        talk.say("私はどこに住んでいますか")
        assert ("札幌" in prompt_text(endpoint.asking_for("reply")[-1])) == told
