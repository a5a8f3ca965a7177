"""Recommends one song. The model or our list chooses, code forbids repeats, and a store confirms."""

from pathlib import Path

from pydantic import BaseModel

from ...phrase import Phrase
from ...skill import Hint, Reply, Skill, StateKey
from ...turn import Turn
from .songs import (
    Pick,
    Wish,
    asks_about_the_song,
    asks_for_another,
    is_allowed,
    pick_from_list,
    read_wish,
    remember,
    spellings,
)
from .tools import SEARCH_TRACK

INTENT = "music.recommend"

INSTRUCTIONS = """\
Recommend one real, well-known song that suits the user's request or mood. Never make a song up.
Write `artist` and `song` as a music store lists them.
`description` names the song and says why it suits them, in two short Japanese sentences with no link.
`translation` is that description in the translation language.
If the user asked for an artist, copy the name as they wrote it into `requested_artist`."""


class Recommendation(BaseModel):
    artist: str
    song: str
    description: str
    translation: str = ""
    requested_artist: str = ""


FROM_LIST = Phrase("内蔵の曲リストから選びました。", "Picked from the built-in song list.", "选自内置歌单。")
INSTEAD_OF_MODEL = Phrase(
    "モデルが新しい曲を挙げられなかったため、内蔵の曲リストから選びました。",
    "The model named no fresh song, so this one is from the built-in list.",
    "模型没有给出新的歌曲，因此选自内置歌单。",
)
ANOTHER = Phrase("もう一曲", "Another one", "再来一首")


async def run(turn: Turn) -> Reply:
    recent = turn.state.get("recommended_tracks", [])
    emotion = turn.state.get("context", {}).get("last_emotion")
    wish = read_wish(turn.text, emotion, recent)

    pick = await ask_model(turn, wish, emotion, recent) if turn.has_model else None
    notice = None if pick else INSTEAD_OF_MODEL if turn.has_model else FROM_LIST
    pick = pick or pick_from_list(wish, recent, seed=turn.key)
    track = await turn.call(SEARCH_TRACK, artist=pick.artist, song=pick.song, **spellings(pick))

    return Reply(
        pick.description,
        data={"artist": pick.artist, "song": pick.song, "description": pick.description, "track": track},
        translation=pick.translation,
        notice=notice,
        choices=[ANOTHER[turn.language]],
        state={"recommended_tracks": remember(pick, wish, recent)},
    )


async def ask_model(turn: Turn, wish: Wish, emotion: str | None, recent: list[dict]) -> Pick | None:
    """The model is told the rules and gets two tries. Whatever it answers, the rules hold."""
    heard = "; ".join(f"{track['artist']} - {track['song']}" for track in recent) or "none"
    facts = (
        f"Request: {wish.request}\nMood: {emotion or 'unknown'}\nAlready recommended: {heard}\n"
        "Repeat none of those songs, and choose a new artist unless the user asked for one of them."
    )
    for stream in ("description", None):
        answer = await turn.ask(Recommendation, INSTRUCTIONS, facts=facts, window=4, stream=stream)
        if answer.description and is_allowed(answer.artist, answer.song, wish, recent, answer.requested_artist):
            return Pick(answer.artist, answer.song, answer.description, {turn.translation: answer.translation})
        facts += f"\nNot {answer.artist} - {answer.song}: choose again."
    return None


async def hint(turn: Turn) -> Hint | None:
    if turn.state.get("intent") == INTENT and asks_for_another(turn.text):
        return Hint(1, "It asks for another song right after one was recommended.")
    if turn.state.get("recommended_tracks") and asks_about_the_song(turn.text):
        return Hint(-1, "It asks about a song, not for one.")
    return None


SKILL = Skill(
    intent=INTENT,
    title=Phrase("音楽", "Music", "音乐"),
    when="The user wants a song or music to listen to, or accepts an offer of one.",
    examples=["おすすめの曲を教えて", "推荐一首适合学习的歌", "Play me something calm"],
    example_file=Path(__file__).with_name("examples.txt"),
    run=run,
    state=[
        StateKey(
            "recommended_tracks",
            Phrase("おすすめした曲", "Recommended tracks", "推荐过的歌"),
            show=["song", "artist"],
            required=["song", "artist"],
        )
    ],
    hint=hint,
    starter=Phrase("元気が出る曲を教えて", "Recommend a song to cheer me up", "推荐一首励志的歌"),
)
