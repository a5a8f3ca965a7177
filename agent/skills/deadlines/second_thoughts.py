"""Just after a deadline was saved, a message that is little more than another date or time corrects it."""

import re
from collections.abc import Sequence

from ...text.folding import letters, lowered
from ...text.questions import is_question
from . import cues
from .request import Task
from .tools import Mention

_LONGEST = 80
_MOST_LEFT_BYTES = 12
_RETRACTS = re.compile(
    r"間違[えいっ]\w??[ただ]?|まちが[えい]た?|違[ういっ]た?|ちがう|(?:じゃ|では?)なくて?|ごめん(?:なさい)?|すみません|いや|訂正|正しくは|やっぱり?"
    r"|不对|不是|[说写记搞弄打]?错了?|不好意思|抱歉|对不起|应该"
    r"|\b(?:no|nope|not|sorry|oops|wait|wrong|actually|meant?|my bad|mistake|typo|correction|instead of|rather)\b",
    re.ASCII,
)
_FILLER = re.compile(
    r"までに?|でした|だった|です|ま[すし]た?|[あえ]っ?|[だよねにはのでわ]|[我是啊哦呀吧的才而前]"
    r"|\b(?:oh|ah|i|it'?s?|that'?s?|is|was|should|be|due|on|at|by|the|day|date|time)\b",
    re.ASCII,
)
_DENIED_BEFORE = re.compile(r"(?:\b(?:not|instead of|rather than)(?: on| at| by)?|不是) ?$")
_DENIED_AFTER = re.compile(r"(?:まで)?(?:じゃ|では?)な|(?:は|が)?(?:間違|違)|不对| is wrong")


def read(text: str, mentions: Sequence[Mention]) -> Task | None:
    """The move, in doubt unless the message takes something back and has no other words."""
    if not mentions or len(text) > _LONGEST or is_question(text):
        return None
    rest = text
    for mention in reversed(mentions):
        rest = f"{rest[: mention.start]} {rest[mention.end :]}"
    rest, retracts = _RETRACTS.subn(" ", lowered(rest))
    left = letters(_FILLER.sub(" ", rest))
    acts = any(cue.search(rest) for cue in (cues.TASK_NOUN, cues.DELETE, cues.COMPLETE, cues.ADD, cues.LIST))
    if acts or len(left.encode()) > (_MOST_LEFT_BYTES if retracts else 0):
        return None
    meant = [
        m
        for m in mentions
        if not (_DENIED_BEFORE.search(lowered(text[: m.start])) or _DENIED_AFTER.match(lowered(text[m.end :])))
    ]
    # With no one date, the user is asked for it.
    when = meant[0] if len({(m.date, m.time) for m in meant}) == 1 else None
    return Task(action="update", when=when, doubt=bool(when) and (bool(left) or not retracts))
