"""Recommends songs. The model or our list chooses, code counts and forbids repeats, and a store confirms."""

import asyncio
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from ...errors import ModelError
from ...phrase import Phrase
from ...skill import Hint, Reply, Skill, StateKey
from ...turn import Turn
from .reading import Selection, ask_model
from .songs import (
    MOST_SONGS,
    Pick,
    Wish,
    asks_about_the_song,
    asks_for_another,
    counted,
    pick_from_list,
    read_wish,
    remember,
    spellings,
)
from .tools import SEARCH_TRACK

INTENT = "music.recommend"

FROM_LIST = Phrase("内蔵の曲リストから選びました。", "Picked from the built-in song list.", "选自内置歌单。")
PARTLY = Phrase(
    "足りない分は、内蔵の曲リストから選びました。",
    "The model named too few fresh songs, so the rest are from the built-in list.",
    "模型给出的新歌不够，其余选自内置歌单。",
)
AT_MOST = Phrase("一度に{most}曲までです。", "At most {most} songs at a time.", "一次最多{most}首。").format(
    most=MOST_SONGS
)
ANOTHER = Phrase("もう一曲", "Another one", "再来一首")


class ByRules(Wish):
    count: int


async def run(turn: Turn) -> Reply:
    recent, emotion = turn.state["recommended_tracks"], turn.state["context"].get("last_emotion")
    count, text = counted(turn.text)
    wish = read_wish(text, emotion, recent)
    # Regenerate must give something else, unless the song was named.
    earlier = [] if wish.title else [song for data in await turn.earlier_answers() for song in _songs(data)]
    chosen = Selection(wish, [*earlier, *recent], min(count, MOST_SONGS))

    notice = await _by_model(turn, chosen, emotion) if turn.has_model else FROM_LIST
    if notice == FROM_LIST:
        if recent and asks_about_the_song(text):
            turn.hand_on("It asks about a song, not for one.")
        turn.understood(ByRules(**wish.model_dump(), count=chosen.count))
    while len(chosen.picks) < chosen.count:
        chosen.add(pick := pick_from_list(chosen.wish, chosen.heard, seed=turn.key))
        if not pick.matched:  # said once
            chosen.wish = Wish.model_validate(remember(pick, chosen.wish, [])[-1]["wish"])
    if count > MOST_SONGS:
        notice = notice + AT_MOST if notice else AT_MOST

    picks = chosen.picks
    songs = await asyncio.gather(*(_confirmed(turn, pick) for pick in picks))
    for pick in picks:
        recent = remember(pick, wish, recent)
    languages = [language for language in ("en", "zh") if all(language in pick.translation for pick in picks)]
    return Reply(
        "\n\n".join(pick.description for pick in picks),
        data={**songs[0], "songs": songs},
        translation={language: "\n\n".join(pick.translation[language] for pick in picks) for language in languages},
        notice=notice,
        choices=[ANOTHER[turn.language]],
        state={"recommended_tracks": recent},
    )


async def _by_model(turn: Turn, chosen: Selection, emotion: str | None) -> Phrase | None:
    """The notice, if the list must give some of the songs."""
    try:
        await ask_model(turn, chosen, emotion)
    except ModelError:
        return PARTLY if chosen.picks else FROM_LIST
    return None


async def _confirmed(turn: Turn, pick: Pick) -> dict[str, Any]:
    track = await turn.call(SEARCH_TRACK, artist=pick.artist, song=pick.song, **spellings(pick))
    return {"artist": pick.artist, "song": pick.song, "description": pick.description, "track": track}


def _songs(data: Mapping[str, Any]) -> list[dict[str, Any]]:
    return [song for song in data.get("songs") or [data] if "song" in song]


def in_words(data: Mapping[str, Any]) -> str:
    return "\n".join(f"{number}. {song['artist']} - {song['song']}" for number, song in enumerate(_songs(data), 1))


async def hint(turn: Turn) -> Hint | None:
    if turn.state.get("intent") == INTENT and asks_for_another(counted(turn.text)[1]):
        return Hint(1, "It asks for another song right after one was recommended.")
    return None


SKILL = Skill(
    intent=INTENT,
    title=Phrase("音楽", "Music", "音乐"),
    when="The user wants songs or music to listen to, or accepts an offer of it. Not a question about a song.",
    examples=["おすすめの曲を教えて", "推荐一首适合学习的歌", "Play me something calm"],
    example_file=Path(__file__).with_name("examples.txt"),
    run=run,
    buttons=[ANOTHER],
    state=[
        StateKey(
            "recommended_tracks",
            Phrase("おすすめした曲", "Recommended tracks", "推荐过的歌"),
            show=["song", "artist"],
            required=["song", "artist"],
        )
    ],
    hint=hint,
    in_words=in_words,
    reads=True,
    starter=Phrase("元気が出る曲を教えて", "Recommend a song to cheer me up", "推荐一首励志的歌"),
)
