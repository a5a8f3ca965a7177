"""The music tool, and what it answers."""

from typing import Annotated, Literal

from pydantic import BaseModel, BeforeValidator, Field

from ...tools.contract import Tool


def _https_or_none(value: object) -> str | None:
    return value if isinstance(value, str) and value.startswith("https://") else None


Link = Annotated[str | None, BeforeValidator(_https_or_none)]


class Track(BaseModel):
    artist: str
    song: str
    confirmed: bool = Field(description="A store lists this title by this artist.")
    source: Literal["spotify", "itunes", "search"]
    url: Link = Field(description="The track's page, or a search for it when it is unconfirmed.")
    album: str | None = None
    artwork_url: Link = None
    preview_url: Link = Field(default=None, description="Thirty seconds of audio. Many tracks have none.")
    credit: str | None = Field(default=None, description="Show this beside the artwork and the preview.")
    reason: Literal["web_off", "not_found", "unavailable"] | None = Field(
        default=None, description="Why it is unconfirmed."
    )
    notes: list[str] = Field(default_factory=list, description="What went wrong with each store that was asked.")


SEARCH_TRACK = Tool("search_spotify_track", Track)
