"""A turn about employers, for both intents: read, ask back, store, look up, and word the reply."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from ...errors import ModelError
from ...phrase import Phrase
from ...reading.envelope import Misread
from ...skill import Reply
from ...text.questions import is_question
from ...turn import Turn
from . import comparison, own, questions, rating, reading, removal, rules
from .names import discussed, handle, in_focus, remembering
from .reading import Read
from .replies import fetch_pay, no_card
from .request import COMPARISON, MAX_COMPANIES, RATING, SEARCH, Focus, Prose, Task
from .search import flow as search
from .tools import COMPANY_DATA_STATUS, COMPARE_COMPANIES, RATE_COMPANY, Profile, Status
from .vocabulary import COMPARING, asks, topics
from .wording import lines

_SURE = 0.9
NO_MODEL = Phrase(
    "チャットモデルがないため、事実と数字だけを示しています。",
    "Facts and figures only: there is no chat model to add an impression.",
    "没有聊天模型，因此只显示事实和数字。",
)
DROPPED = Phrase(
    "AIの文章には出典にない数字やリンクがあったため、表示していません。",
    "The model's words are left out: they gave a number or a link that no source has.",
    "AI 的文字含有来源中没有的数字或链接，因此未显示。",
)
BY_MODEL = Phrase(
    "AIの回答です。数字は手元のデータかあなたの言葉にあるものですが、それ以外の内容は未検証です。",
    "The model's answer. Its numbers are in the data or in your words; anything else in it is unverified.",
    "这是 AI 的回答。其中的数字来自现有数据或你的话，其余内容未经核实。",
)


async def run(turn: Turn, intent: str) -> Reply:
    status = await turn.call(COMPANY_DATA_STATUS)
    read = await _understand(turn, intent, status)
    task = read.task
    if task.action == "search":
        turn.hand_on("It asks for employers by criteria.", SEARCH)
    if task.action == "compare" and intent == RATING:
        turn.hand_on("It sets employers side by side.", COMPARISON)
    if task.action == "rate" and intent == COMPARISON and len(task.slots) < 2:
        turn.hand_on("It is about one employer.", RATING)
    earlier, undo = await own.settle_earlier(turn, task)
    reply = await _reply(turn, intent, read, status)
    if not earlier:
        return reply
    if isinstance(reply.text, Phrase):
        return replace(reply, text=lines([earlier, reply.text]), undo=undo)
    translation: dict[str, str] = {
        turn.translation: f"{earlier[turn.translation]}\n{reply.translation[turn.translation]}"
    }
    return replace(reply, text=f"{earlier.ja}\n{reply.text}", translation=translation, undo=undo)


async def _reply(turn: Turn, intent: str, read: Read, status: Status) -> Reply:
    task = read.task
    if task.action == "search":
        reply = await search.answer(turn, (await search.by_rules(turn))[0].change)
        return replace(reply, data={**no_card(intent), **reply.data})
    if task.action == "remove" and not task.open_slot:
        return await removal.remove(turn, intent, task)
    if not task.slots and task.action == "answer" and read.prose and read.prose.answer:
        return _led_by(turn, read.prose, Reply("", no_card(intent)), [])
    if not task.slots and task.action == "store" and not task.figures:
        return Reply(own.NOTHING_KEPT, no_card(intent))
    if question := questions.about_names(turn, intent, task):
        return question
    if task.unconfirmed and any(said.value is not None for said in task.figures):
        choices = [questions.YES[turn.language], questions.NO[turn.language]]
        text = questions.about_figures(task)
        return Reply(text, no_card(intent), choices=choices, awaiting=intent, pending=task)
    return await _act(turn, intent, read, status)


async def _understand(turn: Turn, intent: str, status: Status) -> Read:
    if task := await questions.resumed(turn, intent):
        turn.understood(task.request())
        return Read(task)
    ruled = await rules.read(turn, intent, turn.text)
    task = ruled.task
    if turn.has_model and not ruled.plain:
        try:
            return await reading.read(turn, ruled, status)
        except ModelError as error:
            task.unconfirmed |= isinstance(error, Misread) and bool(task.figures)
    if not (ruled.ours or _like_the_examples(turn, task)):
        turn.hand_on("It asks nothing about an employer.")
    if (
        task.action in ("store", "answer", "remove")
        and len(task.slots) == 1
        and not task.open_slot
        and intent == COMPARISON
    ):
        turn.hand_on("It is about one employer.", RATING)
    turn.understood(task.request())
    return Read(task, Prose() if turn.model_failed else None)


def _like_the_examples(turn: Turn, task: Task) -> bool:
    """A question in words that the rules do not know stays if the classifier is sure of it."""
    scores = (turn.state["route"] or {}).get("scores", {})
    return (
        task.action not in ("store", "remove")
        and asks(task.text)
        and scores.get(RATING, 0) + scores.get(COMPARISON, 0) >= _SURE
    )


async def _act(turn: Turn, intent: str, read: Read, status: Status) -> Reply:
    task, names = read.task, read.task.companies[:MAX_COMPANIES]
    # Looked up before the write, so that a failure here leaves nothing stored without its Undo.
    failure = await fetch_pay(turn, names, status)
    companies = await _profiles(turn, names)
    if turn.has_model and _needs_words(read, companies):
        try:
            read = await reading.advise(turn, task, companies, status)
        except ModelError:
            read = Read(task)
    noted, undo = await own.keep(turn, task) if task.action == "store" else ([], None)
    companies = await _profiles(turn, names) if undo else companies

    prose = read.prose if read.prose and read.prose.answer else None
    overview = task.action in ("rate", "compare")
    follow_up = not overview and set(names) <= {slot.company for slot in discussed(turn)}
    # "Add NEC, and is that a new graduate's pay?" wants its answer before the new table.
    leads = not overview or (bool(in_focus(turn)) and is_question(task.text))
    if prose and task.action == "compare":
        leads = leads or prose.picks or bool(topics(task.text)) or asks(task.text)
    opinion = _opinion(turn, prose) if prose and not leads else None
    asked = "" if noted else task.text
    compared = await turn.call(COMPARE_COMPANIES, names=[*map(handle, companies)]) if len(companies) > 1 else None
    if compared and intent == COMPARISON:
        said, reply = comparison.reply(compared, asked, opinion, too_many=len(task.companies) > MAX_COMPANIES)
    else:
        said, reply = rating.reply(turn, companies, asked, opinion)
    if (follow_up and noted) or (prose and not overview) or (noted and turn.has_model):
        said = rating.beside_own(companies, task)
    elif follow_up:
        said = (
            comparison.follow_up(compared, asked, status) if compared else rating.follow_up(companies[0], asked, status)
        )

    offer = status.web and not discussed(turn) and not any(load.source == "positivedb" for load in status.loads)
    by_rules = None if turn.has_model or noted else NO_MODEL
    reply = replace(
        reply,
        text=lines([*noted, *said]),
        data={**no_card(intent), **reply.data, "offer_download": offer, "follow_up": follow_up},
        notice=failure or (DROPPED if read.dropped else by_rules),
        choices=() if follow_up else reply.choices,
        state=remembering(turn, companies[::-1] if intent == RATING and overview else companies),
        pending=_focus(turn, intent, task, companies),
        undo=undo,
    )
    return _led_by(turn, prose, reply, [*noted, *said]) if prose and leads else reply


async def _profiles(turn: Turn, names: Sequence[str]) -> list[Profile]:
    return list({(company := await turn.call(RATE_COMPANY, name=name)).id: company for name in names}.values())


def _needs_words(read: Read, companies: Sequence[Profile]) -> bool:
    task = read.task
    if task.action == "store":
        return False
    if read.prose is None:
        # "And the overtime?" is answered by the figure.
        looked_up = task.action == "answer" and topics(task.text) and not COMPARING.search(task.text.lower())
        return not looked_up
    seen = {company.id: company.figures for company in read.saw}
    wrote = bool(read.prose.answer or read.dropped)
    # It wrote before an employer was looked up, or before new figures were fetched.
    return wrote and any(
        company.figures != seen.get(company.id, None if company.known else {}) for company in companies
    )


def _focus(turn: Turn, intent: str, task: Task, companies: Sequence[Profile]) -> Focus:
    """A follow-up on some of a table's employers leaves the table in view."""
    names, before = [handle(company) for company in companies], [slot.company or "" for slot in in_focus(turn)]
    if task.action in ("answer", "store") and set(names) <= set(before):
        names = before
    elif intent == RATING and task.action in ("rate", "compare"):
        names = names[:1]
    return Focus.on(names)


def _opinion(turn: Turn, prose: Prose) -> dict[str, Any]:
    return {"text": prose.answer, "translation": {turn.translation: prose.translation}, "verified": False}


def _led_by(turn: Turn, prose: Prose, reply: Reply, rest: Sequence[Phrase]) -> Reply:
    after = lines(rest)
    return replace(
        reply,
        text=f"{prose.answer}\n{after.ja}".strip(),
        translation={turn.translation: f"{prose.translation}\n{after[turn.translation]}".strip()},
        data={**reply.data, "verified": False},
        notice=BY_MODEL + reply.notice if reply.notice else BY_MODEL,
    )
