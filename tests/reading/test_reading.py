"""Reading, handing on, several requests in one message, and Undo, on small skills of the test's own."""

from unittest.mock import patch

import pytest
from pydantic import BaseModel

from agent.assistant import Assistant
from agent.errors import NotFound, ToolError
from agent.phrase import Phrase
from agent.reading.envelope import Misread
from agent.settings import Settings
from agent.skill import Concern, Reply, Skill, Undo
from agent.skills.undo import skill as undo
from tests.support.app import environment
from tests.support.endpoint import schema_of
from tests.support.turns import prompt_text

BASKETS = {}
HELP = Phrase("相談先があります。", "Help is near.", "可以求助。")


class Chat(BaseModel):
    words: str


class Purchase(BaseModel):
    item: str


async def chat(turn):
    said = await turn.read(Chat, "Chat.", stream="words")
    return Reply(said.words, {"tip": "Mind the particle."}, language="en")


async def shop(turn):
    async def check(request):
        if request.item not in turn.text:
            raise Misread(f"{request.item} is not in the message.")
        return request.item

    try:
        item = await turn.read(Purchase, "Read the item.", check=check)
    except Misread:
        return Reply("Which item?", awaiting="shop", pending={"asked": True})
    BASKETS.setdefault(turn.user_id, {})[turn.key] = item
    bought = Undo(Phrase.same(f"Bought {item}"), {"key": turn.key, "item": item})
    return Reply(f"Bought {item}.", {"item": item}, undo=bought)


async def unshop(turn, token):
    return Reply(f"Returned {BASKETS[turn.user_id].pop(token['key'])}.")


async def fixed(turn):
    if "broken" in turn.text:
        raise ToolError("The tool is broken.")
    return Reply(f"[{turn.text}] {turn.awaited}")


async def screen(turn):
    return Concern("siren" in turn.text, "An alarm.", HELP, "faint" in turn.text) if "alarm" in turn.text else None


def skill(intent, run, *examples, **more):
    return Skill(intent, Phrase.same(intent), f"It is about {intent}.", examples, run, **more)


SKILLS = [
    skill("chat", chat, "hello there", fallback=True, reads=True, in_words=lambda data: data["tip"]),
    skill("shop", shop, "buy milk", "buy some", reads=True, undo=unshop),
    skill("weather", fixed, "rain forecast"),
    skill("trains", fixed, "train timetable"),
    skill("rescue", fixed, urgent=True, classified=False, screen=screen),
    undo.SKILL,
]


@pytest.fixture(scope="module")
def opened(tmp_path_factory, shared_endpoint):
    with patch("agent.assistant.load_skills", lambda: SKILLS):
        assistant = Assistant(Settings(environment(tmp_path_factory.mktemp("reading"), **shared_endpoint.env)))
    with assistant:
        yield assistant


@pytest.fixture
def app(opened, endpoint):
    return opened


def others(*parts, only=False, **own):
    return {"for_other_skills": [{"skill": s, "words": w} for s, w in parts], "nothing_for_me": only, **own}


def path(app, user, outcome):
    state = app.state(app.thread(user, outcome.thread_id))
    return [(leg["intent"], leg["status"]) for leg in state["path"]]


def tokens(live):
    return [event["text"] for kind, event in live.events() if kind == "token"]


def test_a_rightly_routed_message_takes_one_call_and_shows_its_request(app, endpoint, user):
    endpoint.queue({"item": "milk"})
    outcome = app.chat(user, "buy milk")
    (leg,) = app.inspection.turn(app.thread(user, outcome.thread_id), 1)["state"]["path"]
    assert (leg["request"], leg["read_by"], len(endpoint.requests)) == ({"item": "milk"}, "model", 1)
    assert "parts" not in outcome.data


def test_a_message_is_handed_on_and_nothing_of_the_first_skill_shows(app, endpoint, user):
    endpoint.queue(others(("shop", ""), only=True, words="Never shown."), {"item": "eggs"})
    live = app.send(user, "hello there, eggs")
    assert "".join(tokens(live)) == "Bought eggs."
    outcome = live.outcome.result()
    assert (outcome.intent, path(app, user, outcome)) == ("shop", [("chat", "handed_on"), ("shop", "answered")])
    assert app.state(app.thread(user, outcome.thread_id))["route"]["decided_by"] == "model"


def test_a_message_that_comes_back_must_be_answered(app, endpoint, user):
    endpoint.queue(
        others(("shop", ""), only=True, words=""), others(only=True, item=""), others(only=True, words="Hi.")
    )
    outcome = app.chat(user, "hello there")
    assert (outcome.intent, outcome.data["text"]) == ("chat", "Hi.")
    offered = schema_of(endpoint.requests[-1])["properties"]["for_other_skills"]["items"]["properties"]["skill"]
    assert offered["enum"] == ["rescue"]


def test_requests_are_answered_in_the_order_of_the_message_and_stream_as_one(app, endpoint, user):
    endpoint.queue(others(("weather", "Is it  WET?"), ("chat", "and why?"), item="milk"), {"words": "Because. " * 5})
    live = app.send(user, "is it wet? buy milk, buy some and why?")
    streamed, outcome = tokens(live), live.outcome.result()
    assert [part["type"] for part in outcome.data["parts"]] == [
        "weather",
        "shop",
        "chat",
    ] and outcome.intent == "weather"
    assert outcome.data["text"].startswith("[is it wet?] None\n\nBought milk.\n\nBecause.")
    assert len(streamed) > 3 and "".join(streamed) == outcome.data["text"]
    assert outcome.data["undo"] == outcome.data["parts"][1]["data"]["undo"]
    assert "Yours is: and why?" in prompt_text(endpoint.requests[-1])


def test_a_fourth_request_is_named_as_left_and_a_paraphrase_is_not_the_users_words(app, endpoint, user):
    endpoint.queue(others(("weather", "invented"), ("trains", "trains"), ("chat", "hi"), item="milk"))
    data = app.chat(user, "buy milk, buy some, trains, hi").data
    assert [part["type"] for part in data["parts"]] == ["shop", "trains", "weather"]
    assert "invented" not in data["text"] and "もう一度送って" in data["text"]


def test_a_part_that_fails_does_not_hide_the_write_beside_it(app, endpoint, user):
    endpoint.queue(others(("weather", "broken"), item="milk"))
    outcome = app.chat(user, "buy milk, broken")
    assert outcome.status == "done" and outcome.data["text"] == "Bought milk.\n\nThe tool is broken."


def test_a_failed_check_goes_to_the_model_once_and_then_to_the_user(app, endpoint, user):
    endpoint.queue({"item": "gold"}, {"item": "milk"})
    assert app.chat(user, "buy milk").data["item"] == "milk"
    assert "gold is not in the message" in endpoint.requests[1]["messages"][-1]["content"]
    endpoint.queue(others(("weather", "rain"), item="gold"), {"item": "silver"})
    outcome = app.chat(user, "buy some, buy milk, rain")
    assert outcome.data["text"] == "Which item?\n\n[rain] None"
    assert app.state(app.thread(user, outcome.thread_id))["context"]["awaiting"] == "shop"


def test_an_urgent_skill_takes_the_whole_turn(app, endpoint, user):
    endpoint.queue(others(("weather", "rain"), ("rescue", "oh no"), item="milk"))
    outcome = app.chat(user, "buy milk, buy some, rain, oh no")
    assert outcome.intent == "rescue" and "parts" not in outcome.data and user not in BASKETS
    assert app.chat(user, "buy milk alarm siren").intent == "rescue" and len(endpoint.requests) == 1


def test_an_unsure_concern_adds_its_line_even_to_a_failure(app, endpoint, user):
    endpoint.queue({"words": "Hi."})
    data = app.chat(user, "hello there alarm").data
    assert (data["text"], data["help_line"]) == ("Hi.\n\nHelp is near.", HELP.to_json())
    assert str(app.chat(user, "rain forecast broken alarm").error) == "The tool is broken. Help is near."


def test_a_slight_concern_adds_its_line_only_where_no_model_has_read(app, endpoint, user):
    assert "help_line" not in app.chat(user, "hello there faint alarm").data
    assert "help_line" in app.chat(user, "rain forecast faint alarm").data


def test_the_model_is_shown_what_the_card_showed(app, endpoint, user):
    first = app.chat(user, "hello there")
    app.chat(user, "hello there again", first.thread_id)
    assert "Mind the particle." in endpoint.requests[-1]["messages"][2]["content"]


def test_undo_goes_back_write_by_write_from_any_thread_and_once_a_turn(app, endpoint, user):
    for item in ("milk", "eggs"):
        endpoint.queue({"item": item})
        app.chat(user, f"buy some {item}")
    undone = app.chat(user, "Oops, undo that")
    assert (undone.intent, undone.data["text"], len(endpoint.requests)) == ("shop", "Returned eggs.", 2)
    again = app.travel.replay(app.thread(user, undone.thread_id), 1).outcome.result()
    assert again.data["text"] == undo.ALREADY.ja and list(BASKETS[user].values()) == ["milk"]
    assert app.chat(user, "撤销").data["text"] == "Returned milk."
    assert app.chat(user, "元に戻して").data["text"] == undo.NOTHING.ja


def test_the_button_undoes_its_own_write_and_only_for_its_owner(app, endpoint, user):
    endpoint.queue({"item": "milk"}, {"item": "eggs"})
    first = app.chat(user, "buy milk")
    app.chat(user, "buy some eggs", first.thread_id)
    thread, write = app.thread(user, first.thread_id), first.data["undo"]["id"]
    with pytest.raises(NotFound):
        app.undo(app.thread("other", app.chat("other", "rain forecast").thread_id), write)
    assert app.undo(thread, write).outcome.result().data["text"] == "Returned milk."
    assert app.undo(thread, write).outcome.result().data["text"] == undo.ALREADY.ja


def test_after_other_replies_the_model_says_whether_a_write_is_meant(app, endpoint, user):
    endpoint.queue({"item": "milk"}, {"words": "A shorter draft."}, others(only=True, change=0), {"words": "Restored."})
    thread = app.chat(user, "buy milk").thread_id
    app.chat(user, "hello there", thread)
    assert app.chat(user, "元に戻して", thread).data["text"] == "Restored." and BASKETS[user]


def test_a_write_of_a_removed_skill_is_named_and_does_not_block_earlier_ones(app, endpoint, user):
    endpoint.queue({"item": "milk"})
    app.chat(user, "buy milk")
    app.engine.services.writes.note(user, "key", 0, "laundry", {}, Phrase.same("Booked B-2"))
    assert "laundry" in app.chat(user, "undo").data["text"]
    assert app.chat(user, "undo").data["text"] == "Returned milk."


def test_a_skill_reached_twice_writes_twice(app, endpoint, user):
    endpoint.queue(
        others(("chat", "eggs too"), item="milk"), others(("shop", ""), only=True, words=""), {"item": "eggs"}
    )
    data = app.chat(user, "buy milk, buy some, eggs too").data
    assert list(BASKETS[user].values()) == ["milk", "eggs"]
    assert len({part["data"]["undo"]["id"] for part in data["parts"]}) == 2


def test_undo_never_means_its_own_turns_write_or_a_later_one(app, endpoint, user):
    nothing = app.thread(user, app.chat(user, "undo").thread_id)
    endpoint.queue({"item": "milk"}, others(("undo", "undo that"), item="eggs"))
    app.chat(user, "buy milk")
    assert app.travel.replay(nothing, 1).outcome.result().data["text"] == undo.NOTHING.ja
    assert app.chat(user, "buy some eggs, buy milk, undo that").data["text"] == "Bought eggs.\n\nReturned milk."


def test_calling_off_a_question_undoes_nothing(app, endpoint, user):
    endpoint.queue({"item": "milk"}, {"item": "gold"}, {"item": "gold"}, {"change": 0})
    thread = app.chat(user, "buy milk").thread_id
    assert app.chat(user, "buy some", thread).data["text"] == "Which item?"
    assert "Bought milk" in app.chat(user, "やっぱり取り消して", thread).data["text"] and BASKETS[user]


def test_an_edit_gets_an_undo_of_its_own_and_an_edited_press_is_a_message(app, endpoint, user):
    endpoint.queue({"item": "milk"}, {"item": "eggs"}, {"item": "tea"})
    first = app.chat(user, "buy milk")
    thread = app.thread(user, first.thread_id)
    edited = app.travel.replay(thread, 1, text="buy some eggs").outcome.result()
    assert edited.data["undo"]["id"] != first.data["undo"]["id"]
    app.undo(thread).outcome.result()
    pressed = app.travel.replay(app.thread(user, thread.id), 2, text="buy some tea").outcome.result()
    assert pressed.data["text"] == "Bought tea."
