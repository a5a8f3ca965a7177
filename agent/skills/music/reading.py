"""The model reads the request and names songs; code keeps those that the rules allow."""

from dataclasses import dataclass, field
from typing import Annotated, Any

from pydantic import BaseModel, Field

from ...reading.checks import Says, Translates
from ...reading.envelope import Misread
from ...turn import Turn
from .songs import MOST_SONGS, Pick, Wish, is_allowed

INSTRUCTIONS = f"""\
Recommend real, well-known songs that suit the user's request or mood. Never make a song up.
`count` is how many they want now: their number, else 3 if they ask for several, else 1; at most {MOST_SONGS}.
The first song goes in `artist`, `song`, `description` and `translation`, and each further one in `more`.
Write `artist` and `song` as a music store lists them.
`description` names the song and says why it suits them, in one or two short Japanese sentences with no link.
`translation` is that description in the translation language.
If the user asked for an artist, copy the name as they wrote it into `requested_artist`.
Set `same_artist` if they want more by one who was already recommended."""


class Suggestion(BaseModel):
    artist: str = ""
    song: str = ""
    description: Annotated[str, Says()] = Field("", exclude=True)
    translation: Annotated[str, Translates("description")] = Field("", exclude=True)


class Count(BaseModel):
    count: int = 1


class Request(Suggestion, Count):
    requested_artist: str = ""
    same_artist: bool = False
    more: list[Suggestion] = []


@dataclass
class Selection:
    """The songs chosen so far in one turn."""

    wish: Wish
    heard: list[dict[str, Any]]
    """What must not come again."""
    count: int
    picks: list[Pick] = field(default_factory=list)

    def add(self, pick: Pick) -> None:
        self.picks.append(pick)
        self.heard = [*self.heard, {"artist": pick.artist, "song": pick.song}]


async def ask_model(turn: Turn, chosen: Selection, emotion: str | None) -> None:
    """The model is told the rules and gets two tries. Whatever it answers, the rules hold."""

    async def check(request: Request) -> None:
        if request.count > 1 and not chosen.picks:
            chosen.count = min(request.count, MOST_SONGS)
        if request.same_artist and any(track["artist"] == request.artist for track in chosen.heard):
            chosen.wish.artists = [request.artist]
        refused = []
        for each in (request, *request.more):
            if len(chosen.picks) == chosen.count:
                break
            allowed = is_allowed(each.artist, each.song, chosen.wish, chosen.heard, request.requested_artist)
            if each.description and allowed:
                chosen.add(
                    Pick(
                        each.artist,
                        each.song,
                        each.description,
                        {turn.translation: each.translation} if each.translation else {},
                    )
                )
            else:
                refused.append(f" Not {each.artist} - {each.song}.")
        if missing := chosen.count - len(chosen.picks):
            raise Misread(f"Name {missing} other, by an artist not yet named.{''.join(refused)}")

    heard = "; ".join(f"{track['artist']} - {track['song']}" for track in chosen.heard) or "none"
    facts = (
        f"Request: {chosen.wish.request}\nMood: {emotion or 'unknown'}\nAlready recommended: {heard}\n"
        "Repeat none of those songs, and choose a new artist each time unless the user asked for one."
    )
    await turn.read(Request, INSTRUCTIONS, check=check, facts=facts, window=4, stream="description", temperature=0.7)
