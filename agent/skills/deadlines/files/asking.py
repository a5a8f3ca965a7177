"""Whether the user asks for the deadlines in a file. Only their own words say so, or the lack of any."""

import re
from collections.abc import Sequence

from pydantic import BaseModel

from ....context.files import bearing
from ....errors import ModelError
from ....files import Attachment, points_at_a_file, sort_of
from ....skill import Hint
from ....text.folding import fold
from ....text.questions import is_question
from ....turn import Turn
from .. import cues, rules, targets
from ..tools import Mention
from .by_rules import Finding

INSTRUCTIONS = """\
The user has sent a file. Your job here is to list its deadlines and appointments, for the user to check and save. \
Set `wants_its_dates` if they ask for that, or ask when something in it is due."""
_PLAIN_BYTES = 60
_SAVE = re.compile(
    r"(?i)\b(?:add|import|save (?:the|these|those|them|all)|dates)\b"
    r"|日程|予定|登録|取り込|入れて|日期|导入|加[进上]|记[下一]",
    re.ASCII,
)
_AND_MORE = re.compile(r"(?i)\b(?:and|then|also)\b|[、，,]|して.{4}|[并再和]|然后")
_OTHER_WORK = re.compile(r"(?i)\b(?:draft|reply|write|translate)\b|下書き|返信|返事|訳|草稿|回复|回信|翻译")
_ONLY = re.compile(r"(?i)\b(?:only|just)\b|だけ|のみ|只")
_FILLER = re.compile(
    r"(?i)\b(?:now|great|good|to|my|of)\b|じゃあ?|では|それら|[这那]些|[好把都就来去吧]|现在", re.ASCII
)


class Wanted(BaseModel):
    wants_its_dates: bool = True


def is_calendar(file: Attachment) -> bool:
    return file.text.startswith("BEGIN:VCALENDAR")


def hint(turn: Turn) -> Hint | None:
    if turn.attachment and turn.file_alone:
        if is_calendar(turn.attachment):
            return Hint(2, "The message holds a calendar, its address or a table of assignments.")
        sort = sort_of(turn.attachment)
        return Hint(2, f"The file looks like a {sort}.") if sort in ("syllabus", "email") else None
    wants = cues.DEADLINE.search(turn.text) or cues.LIST_NAME.search(turn.text) or _saves(turn.text)
    if wants and not _OTHER_WORK.search(turn.text) and meant(turn, []):
        return Hint(1.5, "It asks for the deadlines in a file.")
    return None


def meant(turn: Turn, mentions: Sequence[Mention]) -> Attachment | None:
    """The file to read, unless the words are a request in themselves: with a date, or about a saved deadline."""
    text = turn.text
    if not turn.files or any(cue.search(text) for cue in (cues.DELETE, cues.COMPLETE, cues.CHANGE, cues.UNDO)):
        return None
    own_date = any(each.date and each.dated and not each.period for each in mentions)
    if own_date and not (turn.attachment and points_at_a_file(text)):
        return None
    if turn.file_meant or not ("file" in turn.pending and (_saves(text) or _ONLY.search(text))):
        return turn.file_meant
    # Just after a reply about the file, "add those" and "add the exam" mean its own, and "add milk" does not.
    words = text[: rules.MAX_LENGTH]
    for cue in (cues.ADD, cues.REMIND, _SAVE, _ONLY, _FILLER):
        words = cue.sub(" ", words)
    general = targets.is_general(words)
    return turn.files[0] if general or any(bearing([turn.files[0].whole], words)) else None


def _saves(text: str) -> bool:
    return bool(cues.ADD.search(text) or cues.REMIND.search(text) or _SAVE.search(text))


async def confirm(turn: Turn) -> None:
    """Unless the words are plain, the model reads them, without the file, and may hand them on."""
    text = turn.text
    plain = len(text.encode()) <= _PLAIN_BYTES and not (_AND_MORE.search(text) or is_question(text, loosely=True))
    if turn.has_model and not plain:
        try:
            wanted = await turn.read(Wanted, INSTRUCTIONS, window=4, recall=False)
        except ModelError:
            return
        if not wanted.wants_its_dates and len(turn.state["path"]) == 1 and not cues.DEADLINE.search(text):
            turn.hand_on("It asks something else about the file.", "talk")


def narrowed(text: str, found: Sequence[Finding]) -> list[Finding]:
    """After "only the exams", the others are unticked."""
    nouns = [fold(noun[0]).removesuffix("s") for noun in cues.TASK_NOUN.finditer(text)] if _ONLY.search(text) else []
    named = [each for each in found if any(noun in fold(each.title) for noun in nouns)]
    for each in found if named else ():
        each.ticked &= each in named
    return list(found)
