"""The music skill in the real graph, with the real tool server."""

import itertools

from agent.skills.music.songs.book import find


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
    assert all("no fresh song" in reply.data["notice"]["en"] and "Lemon" not in reply.data["text"] for reply in later)


def test_an_artist_who_was_asked_for_may_come_again(model_assistant, endpoint, user):
    endpoint.queue(song("Radiohead", "Creep"), song("Radiohead", "Creep"), song("Radiohead", "Airbag"))
    replies = talk(model_assistant, user, "Play a song by Radiohead", "another one")
    assert [reply.data["song"] for reply in replies] == ["Creep", "Airbag"]
