"""A role-play lasts from the reply that starts it until the user stops it."""

from dataclasses import replace

from ...phrase import Phrase
from ...skill import Reply, StateKey
from ...text.folding import single_spaced
from ...turn import Turn
from . import replies
from .request import Talk

KEY = StateKey("role_play", Phrase("ロールプレイ", "Role-play", "角色扮演"), dict)
BUTTON = Phrase("ロールプレイを終了", "End the role-play", "结束角色扮演")
STOP = BUTTON.ja
_LONGEST = 60
_PLAYING = Phrase(
    "ロールプレイ中：{role}。練習用なので、内容は未確認です。「終了」と送ると終わります。",
    "Role-play: {role}. It is practice, so what is said is unverified. Send “stop” to end it.",
    "角色扮演中：{role}。仅供练习，内容未经核实。发送“结束”即可退出。",
)
_ENDED = Phrase(
    "ロールプレイを終わります。お疲れさまでした。", "The role-play is over. Well done.", "角色扮演结束，辛苦了。"
)


def current(turn: Turn) -> str:
    """Whom we play, or nothing. The state may have been edited in the inspector."""
    kept = turn.state.get(KEY.name)
    return str(kept.get("role") or "")[:_LONGEST] if isinstance(kept, dict) else ""


def for_model(turn: Turn) -> str:
    if not (role := current(turn)):
        return ""
    return (
        f"A role-play is running, and you play: {role}. Stay in it, in that person's register, with the kind chat, "
        "until they tell you to stop. Dates, companies and requests within the scene are lines, not work for other "
        "skills. A question to you as their tutor gets an answer, and the role-play stays open."
    )


def after(turn: Turn, said: Talk) -> str:
    if said.kind == "start_role":
        return (single_spaced(said.role) or current(turn) or single_spaced(turn.text))[:_LONGEST]
    return "" if said.kind == "end_role" else current(turn)


def playing(turn: Turn, reply: Reply, role: str) -> Reply:
    """The reply as part of the role-play, or as the end of one. `data.role` keeps its lines out of memory."""
    if role != current(turn):
        reply = replace(reply, state={**reply.state, KEY.name: {"role": role} if role else {}})
    if not role:
        return reply
    notice = _PLAYING.format(role=role)
    return replace(reply, data={**reply.data, "role": role}, notice=notice, choices=reply.choices or (STOP,))


def end(turn: Turn) -> Reply:
    turn.understood(Talk.model_construct(kind="end_role", reply=""))
    return playing(turn, replies.reply(turn, _ENDED), "")
