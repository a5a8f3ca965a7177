"""What is asked back before a task can be done, and how the answer lets it go on."""

import re

from ...phrase import Phrase, joined
from ...skill import Reply
from ...turn import Turn
from . import rules
from .names import POINTING, agrees, chosen, completed, declines, discussed, slot_of
from .replies import no_card
from .request import COMPARISON, RATING, Slot, Task
from .tools import RESOLVE_COMPANY
from .vocabulary import COMPARING, MEETING, WORK, asks, is_plain_question
from .wording import METRICS, amount

NONE = Phrase("どれでもない", "None of these", "都不是")
NONE_OF_THESE = NONE.ja
YES, NO = Phrase("はい", "Yes", "是"), Phrase("いいえ", "No", "不是")
WHICH = Phrase(
    "どの会社について知りたいですか？ 会社名か証券コードを教えてください。",
    "Which company would you like to know about? Give me its name or ticker.",
    "你想了解哪家公司？请告诉我公司名或股票代码。",
)
WHICH_ONES = Phrase(
    "どの会社を比べますか？ 2社以上の名前を教えてください。",
    "Which companies shall I compare? Name at least two.",
    "要比较哪些公司？请至少告诉我两家。",
)
WITH_WHICH = Phrase(
    "どの会社と比べますか？ もう1社教えてください。",
    "Which company shall I compare it with?",
    "要和哪家公司比较？请再告诉我一家。",
)
MEANT = Phrase(
    "「{name}」はどの会社のことですか？ {options}",
    "Which company do you mean by “{name}”? {options}",
    "“{name}”指的是哪家公司？{options}",
)
WHOSE = Phrase(
    "どの会社の数字ですか？ {options}", "Which company is that figure for? {options}", "这是哪家公司的数字？{options}"
)
IS_NAME = Phrase(
    "「{name}」は手元の会社一覧にありません。会社の名前ですか？",
    "“{name}” is not in my lists of employers. Is it a company's name?",
    "我的公司名单中没有“{name}”。这是公司名吗？",
)
KEEP = Phrase(
    "まだ記録していません。自分の数字として記録し、公的な数字より優先しますか？ {figures}",
    "Nothing is stored yet. Shall I keep this as your own figure, and use it before the official one? {figures}",
    "还没有记录。要把它记为你自己的数字，并优先于官方数字使用吗？{figures}",
)
_NOT_A_NAME = re.compile(
    r"(?i)わから|分から|ない$|まだ|やめ|ありがと|こんに?[ちば]|おはよ|你好|不知道|没有|谢谢"
    r"|\b(?:i|you|know|nothing|never|thanks|hello|hi|any)\b"
)


def about_names(turn: Turn, intent: str, task: Task) -> Reply | None:
    """Asks about the first name that is still open, or for one that is missing."""
    choices: list[str] = []
    if slot := task.open_slot:
        choices = [candidate.label for candidate in slot.candidates]
        text = (WHOSE if not slot.text else MEANT if choices else IS_NAME).format(
            name=slot.text, options=" / ".join(choices)
        )
        if slot.text and not choices:
            choices = [YES[turn.language], NO[turn.language]]
        elif slot.text and not (slot.known and len(choices) > 1):
            choices.append(NONE_OF_THESE)
    elif task.action == "compare" and len(task.companies) < 2:
        text = WITH_WHICH if task.companies else WHICH_ONES
    elif not task.companies:
        text = WHICH
    else:
        return None
    return Reply(text, no_card(intent), choices=choices, awaiting=intent, pending=task)


def about_figures(task: Task) -> Phrase:
    figures = [
        Phrase("{name}の{metric} {amount}", "{name}: {metric} {amount}", "{name}的{metric} {amount}").format(
            name=said.name, metric=METRICS[said.metric], amount=amount(said)
        )
        for said in task.figures
        if said.value is not None
    ]
    return KEEP.format(figures=joined(figures))


def waiting(turn: Turn) -> Task | None:
    return turn.pending_as(Task) if turn.awaited in (RATING, COMPARISON) else None


def is_answered(turn: Turn) -> bool:
    if not (task := waiting(turn)):
        return False
    if slot := task.open_slot:
        return chosen(slot, turn.text) is not None or declines(turn.text)
    return task.unconfirmed and (agrees(turn.text) or declines(turn.text))


async def resumed(turn: Turn, intent: str) -> Task | None:
    """The waiting task with the answer in it. None if the message is no answer."""
    if not (task := waiting(turn)):
        return None
    if task.action is None:
        task = await _reread(turn, intent, task)
    slot = task.open_slot
    if not slot and task.unconfirmed:
        if agrees(turn.text):
            return task.model_copy(update={"unconfirmed": False})
        return task.model_copy(update={"unconfirmed": False, "figures": []}) if declines(turn.text) else None
    if slot and (company := chosen(slot, turn.text) or await completed(turn, slot)):
        label = next((c.label for c in slot.candidates if c.company == company), "")
        return _with(task, slot, Slot(text=slot.text or label, company=company))
    if slot and declines(turn.text):
        others = [each for each in task.slots if each is not slot] or discussed(turn)[-1:]
        return Task(text=task.text, slots=others, action="answer" if task.action == "rate" else task.action)
    given = await _only_names(turn, intent)
    if slot and not any(each.known for each in given) and (agrees(turn.text) or POINTING.search(turn.text)):
        return task
    if slot:
        return _with(task, slot, given[0]) if len(given) == 1 else None
    return task.model_copy(update={"slots": [*task.slots, *given]}) if given else None


def _with(task: Task, old: Slot, new: Slot) -> Task:
    figures = [said.model_copy(update={"name": new.text}) if said.name == old.text else said for said in task.figures]
    return task.model_copy(update={"slots": [new if slot is old else slot for slot in task.slots], "figures": figures})


async def _reread(turn: Turn, intent: str, task: Task) -> Task:
    read = (await rules.read(turn, intent, task.text)).task
    if read.action == "store" and {slot.text for slot in read.slots} == {slot.text for slot in task.slots}:
        return read.model_copy(update={"slots": task.slots})
    if intent == COMPARISON:
        return Task(text=task.text, slots=rules.compared(turn, task.text.lower(), task.slots), action="compare")
    return task.model_copy(update={"action": "rate"})


async def _only_names(turn: Turn, intent: str) -> list[Slot]:
    """A message that is a name, or a list of them. As we asked for one, no list need hold it."""
    text = turn.text.strip()
    if len(text) > 60 or agrees(text) or declines(text) or WORK.search(text.lower()) or MEETING.search(text.lower()):
        return []
    if named := (await rules.read(turn, intent, text)).named:
        whole = is_plain_question(text, [mention.text for mention in named])
        return [slot_of(m) for m in named] if whole and not (len(named) > 1 and COMPARING.search(text.lower())) else []
    if asks(text) or _NOT_A_NAME.search(text):
        return []
    names = [re.sub(r"(?:です|だよ)?[。.!！ ]{0,40}$", "", name).strip() for name in re.split(r"[、,，]| and ", text)]
    slots = [slot_of(await turn.call(RESOLVE_COMPANY, name=name)) for name in names[:6] if re.search(r"\w", name)]
    # A sentence is no name. A model can tell which it is.
    short = not turn.has_model and all(len(slot.text.split()) <= 3 and len(slot.text) <= 30 for slot in slots)
    return slots if short or all(slot.known for slot in slots) else []
