"""What is said against a preview. An objection to something that it does not hold is no leave to save it."""

import re
from collections.abc import Sequence

from ...text.folding import lowered
from ...turn import Turn
from . import cues, targets
from .card import Item
from .questions import Option, Question
from .request import Task
from .seen import pending_of
from .tools import Mention

_ALL_BUT = r"\b(?:(?:all|everything) but|(?:all )?except(?: for)?)\b|以外[はを]?|を?除いて|除了|[之以]外"
_AGAINST = (
    r"\b(?:not|no|without|skip|drop|remove|delete|exclude|untick|leave out"
    r"|(?:i )?(?:don'?t|do not) (?:need|want|add|save))\b"
    r"|[はを]?(?:[い要]らない|[い要]りません|不要|なし|抜きで?|抜いて|外して|消して|削除(?:して)?|除外(?:して)?|入れないで|違う)(?:です)?"
    r"|不[要用需加是]要?|去掉|删[掉除]|别加"
)
_OBJECTS = re.compile(f"(?P<all_but>{_ALL_BUT})|{_AGAINST}|n't\\b", re.ASCII)
_BESIDE = re.compile(
    r"\b(?:yes|ok|but|please|save|add)\b|はい|でも|全部|保存(?:して)?|登録(?:して)?|お願い(?:します)?|其[他余它]的?|都要?|[の把了]",
    re.ASCII,
)


def by_number(question: Question, text: str) -> list[Task] | None:
    """ "All but 2" saves the other ticked ones. "Not 2" shows them again, and so does a number that is not there."""
    said = lowered(text)
    found = list(_OBJECTS.finditer(said))
    numbers = set(targets.positions(_BESIDE.sub(" ", _OBJECTS.sub(" ", said)).strip(" ,、。.!"))[0]) if found else set()
    if not numbers or any(not option.edit or option.edit.action != "add" for option in question.options):
        return None
    # In "1 and 3, not 2" some numbers are wanted: the words do not all stand on one side of them.
    digits = [digit.start() for digit in re.finditer(r"\d", said)] or [0]
    if any(digits[0] < each.start() < digits[-1] for each in found):
        return None
    kept = [option for option in question.options if option.ticked and option.number not in numbers]
    all_but = any(each["all_but"] for each in found) and numbers <= {option.number for option in question.options}
    if all_but or (not kept and len(question.options) == 1):
        return [Task(action="add", edit=option.edit) for option in kept]
    return [_again(option, option in kept) for option in question.options]


def _again(option: Option, ticked: bool) -> Task:
    assert option.edit
    return Task(action="add", edit=option.edit, doubt=True, ticked=ticked)


def _previewed(turn: Turn) -> list[Option]:
    """What the last reply offered to add."""
    question = pending_of(turn).question
    options = question.options if question and question.kind == "preview" else []
    return options if all(option.edit and option.edit.action == "add" for option in options) else []


def _as_item(option: Option) -> Item:
    title = option.edit and option.edit.title
    return Item.model_construct(title=title or "", course="", company="", number=option.number)


def is_raised(turn: Turn) -> bool:
    """Just after a preview, the message is against something."""
    return bool(_previewed(turn) and (_OBJECTS.search(lowered(turn.text)) or cues.DELETE.search(turn.text)))


def shown_again(turn: Turn, tasks: Sequence[Task], saved: Sequence[Item]) -> list[Task]:
    """If the message only strikes things that are not saved, the preview stays, with those unticked."""
    strikes = [task.words for task in tasks if task.action == "delete" and task.words and not task.ids]
    if not strikes or len(strikes) < len(tasks) or any(targets.named(words, saved) for words in strikes):
        return []
    return [
        _again(option, option.ticked and not any(targets.named(words, [_as_item(option)]) for words in strikes))
        for option in _previewed(turn)
    ]


def unsettled(turn: Turn, text: str, tasks: Sequence[Task], mentions: Sequence[Mention]) -> bool:
    """Whether what a model would add must be previewed, since the message itself does not settle it."""
    own = {mention.date for mention in mentions}
    if all(not task.when or task.when.date in own for task in tasks if task.action == "add"):
        return False
    if turn.files:  # the date may be a file's, by way of a reply
        return True
    offered = [_as_item(option) for option in _previewed(turn)]
    if not (offered and (is_raised(turn) or any(task.action == "delete" for task in tasks))):
        return False
    added = [task.words for task in tasks if task.action == "add"]
    # It stands only if the message names something in the preview, and the model has left something out.
    all_kept = all(any(targets.named(words, [item]) for words in added) for item in offered)
    numbers = set(map(int, re.findall(r"\d{1,3}", lowered(text))))
    return all_kept or not (any(item.number in numbers for item in offered) or targets.resembling(text[:200], offered))
