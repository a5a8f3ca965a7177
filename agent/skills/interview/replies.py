"""A reply that leaves a question of the interview open."""

from ...phrase import Phrase
from ...skill import Reply
from ...turn import Turn
from .bank import say, translations
from .progress import INTENT, Interview

_AS_ANSWER = Phrase("回答として送る", "Send it as my answer", "作为回答发送")
AS_ANSWER = _AS_ANSWER.ja
_MOVES = (
    Phrase("ヒント", "Hint", "提示"),
    Phrase("スキップ", "Skip", "跳过"),
    Phrase("面接を終了する", "End the interview", "结束面试"),
)
BUTTONS = (_AS_ANSWER, *_MOVES)


def put(turn: Turn, interview: Interview, text: Phrase) -> Reply:
    interview.touched, current = turn.now, interview.asked[-1]
    progress = {"number": len(interview.asked), "total": interview.total}
    notice = say("way_out", **progress)
    data = {"company": interview.company or None, "finished": False, "follow_up": current.follow_up, **progress}
    return Reply(
        text.ja,
        data | {"question": current.question, "role": "面接官"},  # the role keeps answers out of memory
        translation=translations(turn, text),
        notice=notice if turn.has_model or len(interview.asked) > 1 else notice + say("from_bank"),
        choices=[*[AS_ANSWER] * bool(interview.held), *(move.ja for move in _MOVES)],
        state={"interview": [each.model_dump() for each in interview.asked]},
        awaiting=INTENT,
        pending=interview.model_dump(mode="json", exclude={"asked"}),
    )
