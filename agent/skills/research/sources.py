"""Everything that tools returned in one turn, numbered as it arrives."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal
from urllib.parse import unquote, urlsplit

from pydantic import BaseModel

from .citations import CITATION, Checker, address_key, addresses_in
from .tools import Note, Opinion, Page, Read

EXCERPT = 300


class Cited(BaseModel):
    """One of a reply's `data.sources`."""

    number: int
    title: str
    url: str | None
    origin: Literal["note", "web", "tool"]
    excerpt: str
    reliability: float | None
    opinion: Opinion | None
    note_id: int | None
    saved_at: str


@dataclass
class Source:
    number: int
    origin: Literal["note", "web", "tool"]
    title: str
    url: str | None = None
    excerpt: str = ""
    text: str = ""
    was_read: bool = False
    published: str = ""
    reliability: float | None = None
    opinion: Opinion | None = None
    """What `evaluate_reliability` said."""
    note_id: int | None = None
    saved_at: str = ""
    filed: bool = False
    """This turn has saved it."""

    def for_model(self, size: int) -> str:
        kept = self.saved_at and f"saved note {self.note_id} of {self.saved_at[:10]}, reliability {self.reliability}"
        about = "; ".join(filter(None, [self.url, self.published, kept]))
        return f"[{self.number}] {self.title}{f' ({about})' if about else ''}\n{self.text[:size]}"

    def cited_as(self, number: int) -> Cited:
        return Cited.model_validate(vars(self) | {"number": number})


class Sources:
    def __init__(self) -> None:
        self._sources: dict[str, Source] = {}
        self._returned: set[str] = set()

    def __iter__(self) -> Iterator[Source]:
        return iter(list(self._sources.values()))

    def __len__(self) -> int:
        return len(self._sources)

    def at(self, url: object) -> Source | None:
        return self._sources.get(address_key(url)) if isinstance(url, str) else None

    def add_note(self, note: Note) -> Source:
        key = address_key(note.url) if note.url else f"note {note.id}"
        source = self._add(key, "note", note.title, note.url)
        source.note_id, source.reliability, source.saved_at = note.id, note.reliability, note.updated_at
        if source.origin == "note":
            # The match comes first, since a model is sent only the start.
            excerpt = note.excerpt or source.excerpt or note.summary
            lead = [] if excerpt in note.summary[:EXCERPT] else [excerpt]
            self._fill(source, excerpt, "\n".join(dict.fromkeys([*lead, note.summary, note.content])))
        return source

    def add_page(self, page: Page) -> Source:
        """A search result, or a page that was read. It refreshes a note with the same address."""
        url = page.url
        source = self._add(address_key(url), "web", page.title or unquote(urlsplit(url).netloc), url)
        source.published = page.published or source.published
        if isinstance(page, Read) or (page.content and not source.was_read):
            source.origin, source.was_read = "web", isinstance(page, Read)
            self._fill(source, (page.excerpt if isinstance(page, Read) else "") or page.content, page.content)
        return source

    def add_result(self, server: str, tool: str, text: str) -> Source:
        """What a tool of another server gave."""
        source = self._add(f"call {len(self)}", "tool", f"{server} · {tool}", None)
        source.excerpt, source.text = _clip(text), text
        self.allow(text)
        return source

    def allow(self, text: str) -> None:
        """Lets the report repeat the addresses in a tool's text."""
        self._returned.update(map(address_key, addresses_in(text, bare=True)))

    def was_returned(self, url: object) -> bool:
        return isinstance(url, str) and address_key(url) in self._returned

    def checker(self) -> Checker:
        return Checker({source.number: source.url for source in self}, self._returned)

    def _add(self, key: str, origin: Literal["note", "web", "tool"], title: str, url: str | None) -> Source:
        self._returned.add(key)
        self.allow(title)
        return self._sources.setdefault(key, Source(len(self) + 1, origin, title, url))

    def _fill(self, source: Source, excerpt: str, text: str) -> None:
        # A page's own footnote marks would pass for ours.
        source.excerpt = _clip(" ".join(CITATION.sub("", excerpt).split()))
        source.text = CITATION.sub("", text).strip()
        self.allow(text)


def _clip(text: str) -> str:
    return text if len(text) <= EXCERPT else text[: EXCERPT - 1] + "…"
