"""What became of each message in one model call, held against the prompt that was really sent. Pure."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from ..context.window import EXTRACTS, extract
from ..storage.record_types import ModelCall
from ..storage.threads import Message

_QUOTED_WHOLE = ("request", "window", "pinned", "pinned_in_window", "being_summarised")


@dataclass(frozen=True)
class Fate:
    """What became of one message in one model call."""

    message: Message
    mark: str
    """sent, summarised, pinned, recalled or dropped."""
    reason: str
    sent_as: str | None = None
    """The text that an edit of the state has put in its place."""


def mark_of(call: ModelCall, summary_through: int, message_id: str | None, turn: int) -> tuple[str, str]:
    """The assembler marks the messages it was offered; the rest of the thread follows from the summary's reach."""
    if message_id in call["marks"]:
        mark, reason = call["marks"][message_id]
        return mark, reason
    if call["purpose"] == "memory":
        return "dropped", "caller_window"
    if call["purpose"] == "summary":
        earlier = turn <= summary_through and "summary" in call["sections"]
        return ("summarised", "summary") if earlier else ("dropped", "not_being_summarised")
    if turn <= summary_through:
        return ("summarised", "summary") if "summary" in call["sections"] else ("dropped", "budget")
    return "dropped", "outside_window"


@dataclass(frozen=True)
class Marks:
    call: ModelCall
    state: Mapping[str, Any]
    """The one that the prompt was made from."""
    through: int
    """The last turn that the summary covered."""

    def of(self, message_id: str, turn: int) -> tuple[str, str]:
        """As far as it can be told without the message's text."""
        mark, reason = mark_of(self.call, self.through, message_id, turn)
        if message_id in self.call["marks"]:
            return mark, reason
        if self._texts.get(message_id, "") is None:
            return "dropped", "removed"
        if reason == "budget" and not self.state["history_summary"]:
            return "dropped", "no_summary"
        return mark, reason

    def fate(self, message: Message, answered: bool = True) -> Fate:
        mark, reason = self.of(message.id, message.turn)
        text = edited if (edited := self._texts.get(message.id)) is not None else message.content
        if reason == "being_summarised" and text not in self._prompt and message.content in self._prompt:
            text = message.content  # the summary was written before the edit that its turn ends with
        if reason in _QUOTED_WHOLE:
            reason = "in_part" if text not in self._prompt else reason if text == message.content else "edited"
        elif reason == "summary" and self.call["purpose"] != "summary" and f"- {extract(text)}" not in self._prompt:
            if (summary := self.state["history_summary"]).startswith(EXTRACTS):
                mark, reason = (mark, "not_extracted") if answered else ("dropped", "unanswered")
            elif summary not in self._prompt:
                reason = "summary_in_part"
        elif reason == "outside_window" and not answered:
            reason = "unanswered"
        return Fate(message, mark, reason, None if text == message.content else text)

    def added(self, known: set[str]) -> list[Fate]:
        """The window's messages that an edit of the state put there, and that no transcript has."""
        fates = []
        for said in self.state["messages"]:
            if said["id"] not in known and said["id"] in self.call["marks"]:
                message = Message(said["id"], said["turn"], said["role"], None, said["content"], None, None, False, 0)
                mark, reason = self.call["marks"][said["id"]]
                fates.append(Fate(message, mark, "added" if reason == "window" else reason))
        return fates

    @cached_property
    def _texts(self) -> dict[str, str | None]:
        window = {said["id"]: said["content"] for said in self.state["messages"]}
        return {**self.state.get("edited_messages", {}), **window}

    @cached_property
    def _prompt(self) -> str:
        return "\n".join(message.get("content") or "" for message in self.call["messages"])
