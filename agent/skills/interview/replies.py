"""A reply that leaves a question of the interview open."""

from ...phrase import Phrase
from ...skill import Reply
from ...turn import Turn
from .bank import say, translations
from .progress import INTENT, Interview

AS_ANSWER = "回答として送る"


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
        choices=[*[AS_ANSWER] * bool(interview.held), "ヒント", "スキップ", "面接を終了する"],
        state={"interview": [each.model_dump() for each in interview.asked]},
        awaiting=INTENT,
        pending=interview.model_dump(mode="json", exclude={"asked"}),
    )
