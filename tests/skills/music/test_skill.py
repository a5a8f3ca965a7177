"""The music skill in the real graph, with the real tool server."""

import itertools

import pytest

from agent.skills.music.songs import counted
from agent.skills.music.songs.book import find
from tests.support.endpoint import Answer


def talk(assistant, user, *messages):
    replies = [assistant.chat(user, message, user[-8:]) for message in messages]
    assert [reply.error for reply in replies] == [None] * len(replies)
    return replies


def tags(reply):
    return find(reply.data["artist"], reply.data["song"]).tags


def song(artist, title, **more):
    return {"artist": artist, "song": title, "description": f"「{title}」をどうぞ。", "requested_artist": "", **more}


def test_without_a_model_another_one_goes_on_in_three_languages(assistant, user):
    replies = talk(assistant, user, "落ち着く曲を教えて", *["もう一曲", "another one", "换一个"] * 4)
    assert {reply.intent for reply in replies} == {"music.recommend"}
    assert all("calm" in tags(reply) for reply in replies)
    assert len({reply.data["artist"] for reply in replies[:11]}) == 11
    last = replies[-1].data
    assert last["song"] in last["description"] and last["song"] in last["translation"]["zh"]
    assert not last["track"]["confirmed"] and "built-in" in last["notice"]["en"]
    remembered = assistant.state(assistant.thread(user, replies[0].thread_id))["recommended_tracks"]
    assert [track["song"] for track in remembered] == [reply.data["song"] for reply in replies[-10:]]


def test_an_accepted_offer_suits_the_mood(assistant, user):
    _, accepted = talk(assistant, user, "今日は試験に落ちて、とても悲しいです", "うん")
    assert accepted.intent == "music.recommend" and "warm" in tags(accepted)


def test_the_model_sees_four_messages_the_first_request_and_what_was_played(model_assistant, endpoint, user):
    endpoint.queue(*(song(f"Band {n}", f"Tune {n}", translation=f"Try {n}.") for n in range(5)))
    *_, last = talk(model_assistant, user, "Recommend a song for a night drive", *["another one"] * 4)
    assert (last.data["song"], last.data["translation"], last.data["notice"]) == ("Tune 4", {"en": "Try 4."}, None)
    _system, *window, request = endpoint.asking_for("song")[-1]["messages"]
    assert len(window) <= 4 and "night drive" in request["content"] and "Band 0 - Tune 0" in request["content"]
    assert len(endpoint.asking_for("song")) == 5


def test_a_model_that_ignores_the_rules_is_overruled(model_assistant, endpoint, user):
    stubborn = itertools.cycle([song("米津玄師", "Lemon"), song("Kenshi Yonezu", "LEMON"), song("米津玄师", "感電")])
    endpoint.queue(*itertools.islice(stubborn, 7))
    first, *later = talk(model_assistant, user, "おすすめの曲を教えて", *["もう一曲"] * 3)
    assert first.data["song"] == "Lemon" and len({reply.data["artist"] for reply in (first, *later)}) == 4
    assert all("failed a check" in reply.data["notice"]["en"] and "Lemon" not in reply.data["text"] for reply in later)


def test_an_artist_who_was_asked_for_may_come_again(model_assistant, endpoint, user):
    endpoint.queue(song("Radiohead", "Creep"), song("Radiohead", "Creep"), song("Radiohead", "Airbag"))
    replies = talk(model_assistant, user, "Play a song by Radiohead", "another one")
    assert [reply.data["song"] for reply in replies] == ["Creep", "Airbag"]


@pytest.mark.parametrize(
    ("text", "count"),
    [
        ("ジャズを３曲教えて", 3),
        ("来两首老歌", 2),
        ("Give me four quiet piano songs", 4),
        ("a couple of tracks please", 2),
        ("不是5首，再来2首就好", 2),
        ("2曲目は誰の曲？", 1),
        ("第三首是什么", 1),
        ("a song by Maroon 5", 1),
    ],
)
def test_counting(text, count):
    assert counted(text)[0] == count


def test_without_a_model_the_count_is_kept_and_regenerate_gives_others(assistant, user):
    five, more = talk(assistant, user, "Recommend five calm songs", "two more")
    titles = [song["song"] for reply in (five, more) for song in reply.data["songs"]]
    assert len(set(titles)) == len(titles) == 7 and "no match" not in five.data["translation"]["en"]
    thread = assistant.thread(user, five.thread_id)
    again = [assistant.travel.replay(thread, 1).outcome.result() for _ in range(2)]
    assert len({song["song"] for reply in (five, *again) for song in reply.data["songs"]}) == 15


def test_a_model_that_gives_too_few_is_asked_again_and_the_list_gives_the_rest(model_assistant, endpoint, user):
    endpoint.queue(song("A1", "One", count=4, more=[song("A2", "Two"), song("A1", "Again")]), song("A3", "Three"))
    (reply,) = talk(model_assistant, user, "Recommend a handful of songs")
    titles = [each["song"] for each in reply.data["songs"]]
    assert titles[:3] == ["One", "Two", "Three"] and len(titles) == 4 and "the rest" in reply.data["notice"]["en"]
    assert "Name 2 other" in endpoint.asking_for("song")[1]["messages"][-1]["content"]


def test_a_failing_model_leaves_the_list(model_assistant, endpoint, user):
    endpoint.script = lambda request: Answer(status=400)
    (reply,) = talk(model_assistant, user, "落ち着く曲を教えて")
    assert "calm" in tags(reply) and "no usable answer" in reply.data["notice"]["en"]


def test_without_a_model_a_question_about_the_song_gets_no_other_song(assistant, user):
    assert talk(assistant, user, "おすすめの曲を教えて", "この曲の意味を教えて")[1].intent != "music.recommend"


def test_more_by_the_same_singer_need_not_name_them(model_assistant, endpoint, user):
    endpoint.queue(song("A1", "One"), song("A1", "Two", same_artist=True))
    assert talk(model_assistant, user, "Recommend a song", "another song by her")[1].data["song"] == "Two"
