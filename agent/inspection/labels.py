"""What each model call of a turn was for, read from the call and the reply. So any record has it, a plug-in's too."""

import json
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from ..phrase import Phrase
from ..reading.parts import parts_of
from ..storage.record_types import Job, ModelCall

_BY_PURPOSE: dict[str, Job] = {"router": "routing", "summary": "summary", "memory": "memory"}
_ENVELOPE = '"nothing_for_me"'
_RUN = 4  # characters
_LONG = 30
_JOBS = {
    "routing": Phrase("振り分け", "routing", "路由"),
    "reading": Phrase("メッセージの読み取り", "reading the message", "读取消息"),
    "choosing_tool": Phrase("ツールの選択", "choosing a tool", "选择工具"),
    "drafting": Phrase("返事の下書き", "drafting the reply", "起草回复"),
    "writing": Phrase("返事の作成", "writing the reply", "撰写回复"),
    "translating": Phrase("返事の翻訳", "translating the reply", "翻译回复"),
    "asking": Phrase("スキルからの質問", "a question from the skill", "技能的提问"),
    "summary": Phrase("要約", "summary", "摘要"),
    "memory": Phrase("記憶", "memory", "记忆"),
}
_READS_AND_WRITES = Phrase("読み取りと返事の作成", "reading the message, writing the reply", "读取消息并撰写回复")
_SECOND_ASK = Phrase("聞き直し: {job}", "second ask: {job}", "再次询问: {job}")


def labelled(calls: Sequence[ModelCall], state: Mapping[str, Any]) -> list[ModelCall]:
    """Copies, with `job`, `wrote_reply` and `again`. `state` is the turn's last."""
    output, message = state.get("output") or {}, state.get("user_input") or ""
    own = [[] if call["purpose"] in _BY_PURPOSE or _unused(call) else _texts(call, message) for call in calls]
    writers = {_writer(own, data) for _, data in parts_of(None, output)}
    translation = _runs("\n".join(_strings(output.get("translation"))))
    result: list[ModelCall] = []
    for place, call in enumerate(calls):
        earlier = [each for each in result if each["purpose"] == call["purpose"]]
        again = _why_again(earlier[-1], call) if earlier else ""
        job: Job = "asking"
        if call["purpose"] in _BY_PURPOSE:
            job = _BY_PURPOSE[call["purpose"]]
        elif call["parameters"].get("tools") and place not in writers:
            job = "choosing_tool" if call.get("requested_tools") or _unused(call) else "drafting"
        elif _reads(call, calls, state) or (again and earlier[-1]["job"] == "reading"):
            job = "reading"
        elif place in writers:
            job = "writing"
        elif any(_share(text, translation) for text in own[place]):
            job = "translating"
        result.append(call | {"job": job, "wrote_reply": place in writers, "again": again})
    return result


def label_of(call: ModelCall) -> Phrase:
    """A labelled call's job in words."""
    job = _READS_AND_WRITES if call["job"] == "reading" and call["wrote_reply"] else _JOBS[call["job"]]
    return _SECOND_ASK.format(job=job) if call["again"] else job


def main_call(calls: Sequence[ModelCall]) -> int:
    """The one that wrote the reply; else the last that was made for it."""
    before_reply = [place for place, call in enumerate(calls) if call["job"] not in ("summary", "memory")]
    return next((place for place in before_reply if calls[place]["wrote_reply"]), max(before_reply, default=0))


def paired(old: Sequence[ModelCall], new: Sequence[ModelCall]) -> list[tuple[int | None, int | None]]:
    """Every call of two turns, once, beside the one that did the same job. Those with no partner come last."""
    partners: dict[int, int] = {}
    kinds = (
        lambda call: call["wrote_reply"],
        lambda call: (call["job"], bool(call["again"])),
        lambda call: call["job"],
        lambda call: call["messages"],  # one that failed has no answer to tell its job by
    )
    for kind in kinds:
        for place, call in enumerate(new):
            free = (at for at, other in enumerate(old) if at not in partners.values() and kind(other) == kind(call))
            if kind(call) and place not in partners and (partner := next(free, None)) is not None:
                partners[place] = partner
    alone = [(at, None) for at in range(len(old)) if at not in partners.values()]
    pairs = [(partners.get(place), place) for place in range(len(new))]
    return [*sorted(pairs, key=lambda pair: pair[0] is None), *alone]


def _unused(call: ModelCall) -> bool:
    return bool(call["error"] or call.get("malformed") or any(each["needed"] for each in call.get("dropped", ())))


def _why_again(last: ModelCall, call: ModelCall) -> str:
    if last.get("malformed"):
        return str(last["malformed"])
    if last["error"] and last["sections"] == call["sections"]:
        return last["error"]
    # After the user's message come only a loop's steps, or an answer and what was wrong with it.
    told = call["messages"][-1] if call["messages"] and "tools" in call["sections"] else {}
    return (told.get("content") or "").partition("\nAnswer again")[0] if told.get("role") == "user" else ""


def _reads(call: ModelCall, calls: Sequence[ModelCall], state: Mapping[str, Any]) -> bool:
    def may_hand_on(each: ModelCall) -> bool:
        return any(_ENVELOPE in (first.get("content") or "") for first in each["messages"][:1])

    same = [each for each in calls if each["purpose"] == call["purpose"]]
    if any(map(may_hand_on, same)):
        return may_hand_on(call)
    read = any((leg["intent"], leg["read_by"]) == (call["purpose"], "model") for leg in state.get("path") or ())
    return read and call is same[0]


def _writer(own: Sequence[Sequence[str]], data: Mapping[str, Any]) -> int | None:
    """The last call of those whose words make up most of the reply's text, or else of its card."""
    card = "\n".join(_strings({key: value for key, value in data.items() if key != "translation"}))
    for shown in (_runs(str(data.get("text") or "")), _runs(card)):
        shares = [max((_share(text, shown) for text in texts), default=0) for texts in own]
        if any(shares):
            return max(range(len(shares)), key=lambda place: (shares[place], place))
    return None


def _share(text: str, shown: set[str]) -> int:
    """How much of `text` is shown; 0 unless that is most of it. Code renumbers citations and adds words of its own."""
    runs = _runs(text)
    found = len(runs & shown)
    telling = len(text) >= _LONG or found >= len(shown) * 0.3
    return found if telling and found >= len(runs) * 0.6 else 0


def _runs(text: str) -> set[str]:
    return {text[at : at + _RUN] for at in range(max(len(text) - _RUN + 1, bool(text)))}


def _texts(call: ModelCall, message: str) -> list[str]:
    """A title that was copied from the message and stands in a reply does not make the model its writer."""
    reply = call["reply"]
    try:
        fields = json.loads(reply[reply.index("{") : reply.rindex("}") + 1])
        return [text for text in _strings(fields) if text not in message]
    except (ValueError, RecursionError):
        return [reply]


def _strings(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, Mapping | list):
        for item in value.values() if isinstance(value, Mapping) else value:
            yield from _strings(item)
