"""Gathers what a turn's model calls may be sent: the conversation as the user saw it, and what memory recalls."""

import asyncio
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any

from langchain_core.messages import BaseMessage

from ..context.assemble import LEAST_RECALLED, Sources, budget_for, file_room, recalled_room
from ..context.edits import Edits, as_edited
from ..context.files import fenced
from ..context.memory import WISH, Fact, Hit, Recalled
from ..context.memory.excerpt import excerpt
from ..context.tokens import clip
from ..context.window import Said
from ..context.withholding import left_of
from ..files import Attachment
from ..models.wire.attached import to_openai
from ..phrase import LANGUAGE_NAMES, Language
from ..reading.envelope import Peer
from ..reading.parts import parts_of
from ..services import Services
from ..state import window_of
from ..storage.given_types import GivenMemory
from ..storage.threads import Message
from .given import as_fact, as_given, as_recalled, given_to
from .run import Run
from .veiled import veil_of, veiled_exchange

_LABEL_TOKENS = 25  # a recalled message's date and speaker
_CARD_TOKENS = 700
_SHOWN = "\n\n[Shown under this reply]\n"
_UNSEEN_FILE = (
    "The user has sent a file, which you are not shown. The skill for deadlines can list and save those in it, and "
    "the one for chat can summarise it, translate it or answer from it."
)


def cards_in_words(skills: Sequence[Peer], intent: str | None, data: Mapping[str, Any]) -> str:
    """What a reply's cards show beyond its text."""
    words = []
    for kind, part in parts_of(intent, data):
        for skill in skills:
            if skill.intent == kind and skill.in_words:
                with suppress(Exception):  # imported data may have any shape
                    words.append(skill.in_words(part))
    return "\n".join(filter(None, words))


@dataclass(frozen=True)
class Material:
    services: Services
    run: Run
    state: Mapping[str, Any]
    skills: Sequence[Peer]
    language: Language
    translation: Language

    @property
    def request(self) -> Said:
        return Said(self.run.message_id, "user", self.state["user_input"], self.run.number)

    @property
    def edits(self) -> Edits:
        return self.state.get("edited_messages") or {}

    async def recall(self) -> Recalled:
        run = self.run
        if run.recalled is None:
            given = given_to(run, self.services)
            recorded = "recalled" in given
            if not recorded:
                given["recalled"] = await asyncio.to_thread(self._recall)
            recalled, veil = as_recalled(given["recalled"]), await veil_of(self.services, run)
            run.recalled = await asyncio.to_thread(veil.recalled, recalled) if recorded and veil else recalled
        return run.recalled

    def replies(self, first_turn: int) -> list[Message]:
        """Blocks. Those before this turn: in a dry replay the thread has gone on since."""
        return self.services.threads.replies(self.run.thread_id, first_turn, self.run.number - 1)

    async def window(self) -> Sequence[Said]:
        if self.run.window is None:
            window = [*window_of(self.state), *(left_of(said, self.run.withheld) for said in self.run.unanswered)]
            self.run.window = await asyncio.to_thread(self._as_seen, window) if window else []
        return self.run.window

    async def sources(
        self,
        instructions: str,
        facts: str,
        window: int,
        recall: bool,
        exchange: Sequence[BaseMessage],
        files: Sequence[Attachment] = (),
    ) -> Sources:
        run, veil = self.run, await veil_of(self.services, self.run)
        if run.message_id in run.withheld:  # it is run again, and a skill may quote it
            facts = veil.text(facts, 0)
        recalled = await self.recall() if recall else await self._wishes()
        budget = budget_for(self.services.endpoint().context_tokens)
        room = recalled_room(budget)
        hits = recalled.hits + recalled.further if room > LEAST_RECALLED else recalled.hits

        def dated(text: str, when: float) -> str:
            """A remembered "tomorrow" misleads without its day."""
            return f"(said {datetime.fromtimestamp(when, run.now.tzinfo):%Y-%m-%d}) {text}"

        def quoted(hit: Hit) -> Said:
            ours = hit.thread_id == run.thread_id or hit.thread_id in run.forked_from
            name = hit.id if ours else f"{hit.thread_id}/{hit.id}"  # an imported id is unique only in its thread
            text = excerpt(hit.text, self.request.content, room - _LABEL_TOKENS)
            text = f"(acted in a role) {text}" if hit.seq in recalled.acted else text
            return Said(name, hit.name or hit.role, dated(text, hit.created_at), hit.turn)

        # Wishes first, as the budget cuts the end.
        memory = [f"A standing wish, to follow in what they read: {f.text}" for f in recalled.facts if f.kind == WISH]
        memory += [dated(fact.text, fact.stated_at) for fact in recalled.facts if fact.kind != WISH]
        if recalled.more_facts:
            memory.append(f"({recalled.more_facts} more are not shown here. The Memory page lists them all.)")

        profile = (
            f"Today is {run.now:%A %Y-%m-%d} ({run.now.tzinfo}). "
            f"The user's Japanese level is JLPT {run.preferences.level}. "
            f"Write translations in {LANGUAGE_NAMES[self.translation]}."
        )
        file = ""
        if files:
            space = file_room(budget, instructions, profile, facts, self.request.content)
            file, cut = await asyncio.to_thread(fenced, files, self.request.content, space)
            run.file_cut |= cut
        elif run.files:
            facts = f"{facts}\n{_UNSEEN_FILE}".strip()
        return Sources(
            instructions=f"{instructions}\n\n{profile}",
            request=self.request,
            window=await self.window(),
            window_limit=window,
            summary=self.state["history_summary"],
            pinned=as_edited(run.pinned, self.edits),
            memory=list(dict.fromkeys(memory)),
            recalled=[quoted(hit) for hit in hits],
            facts=facts,
            exchange=veiled_exchange(veil, run, to_openai(exchange)),
            file=file,
            withheld=run.withheld,
        )

    async def _wishes(self) -> Recalled:
        """Even a prompt that recalls nothing else has these."""
        run = self.run
        if run.recalled:
            return Recalled([fact for fact in run.recalled.facts if fact.kind == WISH])
        given, veil = given_to(run, self.services), await veil_of(self.services, run)
        if "wishes" not in given:
            facts = await asyncio.to_thread(self.services.memory.facts, run.user_id, run.forked_from)
            wishes = Recalled(veil.facts(fact for fact in self._unedited(facts[::-1]) if fact.kind == WISH))
            given["wishes"] = as_given(run, wishes, "")["facts"]
        return Recalled(veil.facts(map(as_fact, given["wishes"])))

    def _recall(self) -> GivenMemory:
        run, text = self.run, self.request.content
        known = [*window_of(self.state), *run.unanswered, self.request]
        lead = "\n".join(said.content for said in known[-3:-1])
        if run.dry:
            run.dry.lacks("memory")
        known += [Said(name, "user", "", 0) for name in self.edits]  # so that they take no other's place
        found = self.services.memory.recall(run.user_id, text, known, run.forked_from, lead)
        hits, further = ([hit for hit in each if hit.id not in self.edits] for each in (found.hits, found.further))
        return as_given(run, replace(found, facts=self._unedited(found.facts), hits=hits, further=further), text)

    def _unedited(self, facts: Sequence[Fact]) -> list[Fact]:
        """A fact repeats the message that told it, unless the user has reworded it since."""
        return [fact for fact in facts if fact.edited or fact.message_id not in self.edits]

    def _as_seen(self, window: Sequence[Said]) -> list[Said]:
        """The cards come from the transcript, so that the state stays small."""
        replies = self.replies(min(said.turn for said in window))
        cards = {reply.id: cards_in_words(self.skills, reply.intent, reply.data or {}) for reply in replies}
        return [
            replace(said, content=said.content + _SHOWN + clip(card, _CARD_TOKENS))
            if (card := cards.get(said.id)) and said.id not in self.run.withheld and said.id not in self.edits
            else said
            for said in window
        ]
