"""Research: saved notes first, then the web, and a report that cites only what a tool returned.

Requests for the tools of other MCP servers come here too, because this skill runs the tool loop.
"""

from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from ...errors import ModelError
from ...models.chat import ToolsRefused
from ...phrase import Phrase
from ...router.tool_match import CLOSE, SURE, best_match
from ...skill import Hint, Reply, Skill
from ...tool_loop import Outcome, once
from ...turn import Turn
from . import reading, replies, saving, unverified
from .desk import Desk
from .request import asks_about_notes, read_request
from .wording import LOOK_UP

INSTRUCTIONS = f"""You research questions for an international student in Japan.
Their saved notes have been searched already. If those do not settle the question, search the web (in Japanese for
matters in Japan), read the best pages, and save those worth keeping with a Japanese summary and a reliability.
If another tool suits the request better, use that. Make independent calls together. When you know enough, answer.
{replies.REPORT_RULES}"""


class Survey(NamedTuple):
    """What must not change when the turn resumes after an approval."""

    has_model: bool
    other_tool: dict[str, str] | None
    is_command: bool = True
    """A stored turn without this field has no task for a reading, and one more would shift the loop's."""
    searchable: bool = True
    """If not, and no note fits, one call reads and answers."""


async def run(turn: Turn) -> Reply:
    desk = Desk(turn, read_request(turn.text))
    survey = Survey(*await once("survey", partial(_survey, desk)))
    turn.understood(reading.by_rules(desk.request, bool(survey.other_tool)))
    if survey.other_tool and not survey.has_model:
        return replies.needs_model(**survey.other_tool)
    if not (desk.has_subject or survey.other_tool or (survey.has_model and turn.state["messages"])):
        return replies.which_topic(turn)
    await desk.look_in_notes()
    try:
        reply = await (_with_model(desk, survey) if survey.has_model else _in_fixed_order(desk))
    except ModelError:
        if survey.other_tool or turn.pending_as(replies.Asked) or turn.used_other_server:
            raise  # no rule can run an errand, or say what came of one
        reply = await _in_fixed_order(desk)
    return saving.with_undo(reply, desk.saved)


async def _survey(desk: Desk) -> list[Any]:
    turn, request = desk.turn, desk.request
    match = await best_match(turn)
    # "調べて" asks for research, even if the topic sounds like a tool.
    suits = match and match.score >= (SURE if request.notes_only or request.says_look_up else CLOSE)
    tool = {"server": match.tool.server, "tool": match.tool.tool} if match and suits else None
    searchable = bool(turn.web or tool or request.notes_only)
    is_command = reading.is_command(turn, request, bool(match and match.named))
    # Rules cannot run an errand at all, so even a very small model may try.
    return [turn.has_model or bool(tool and turn.has_small_model), tool, is_command, searchable]


async def _in_fixed_order(desk: Desk) -> Reply:
    if not desk.has_subject and not desk.sources:
        return replies.which_topic(desk.turn)
    if not any(source.origin == "web" and source.was_read for source in desk.sources):
        await desk.search_and_read()
    return await replies.extracts(desk)


async def _with_model(desk: Desk, survey: Survey) -> Reply:
    turn = desk.turn
    # Work with another server, or a count of notes, makes an answer without sources. Research does not.
    errand = bool(survey.other_tool or turn.pending_as(replies.Asked))
    no_source = not (survey.searchable or errand or desk.sources)
    if no_source or not survey.is_command:
        read = await reading.by_model(turn, answers=no_source)
        errand = errand or (read.kind == "tool" and any(not tool.own for tool in turn.tools()))
        if read.kind == "unclear" and not errand:
            return replies.which_topic(turn)
        await desk.narrow(read.topic, notes_only=read.kind == "notes")
        if isinstance(read, reading.Answer) and read.kind != "notes" and not (errand or desk.sources):
            return await unverified.reply(desk, read)

    try:
        outcome = await desk.consult(INSTRUCTIONS)
    except ToolsRefused:
        if errand:
            raise
        outcome = Outcome("", [])  # it still writes the report, from what the fixed steps find
    errand = errand or desk.ran_errand(outcome)
    if not errand and not desk.tried_web and not replies.cites(desk, outcome.answer):
        # The model answered from memory, as small ones do, so the steps run in fixed order.
        if not desk.has_subject and not desk.sources:
            return replies.which_topic(turn)
        await desk.search_and_read()
        outcome = Outcome("", outcome.calls, outcome.at_limit)
    if not errand and not desk.sources:
        return await unverified.reply(desk)
    return await replies.report(desk, outcome, needs_sources=not errand)


async def hint(turn: Turn) -> Hint | None:
    hints = [Hint(0.3, "The message asks about saved notes.")] if asks_about_notes(turn.text) else []
    if match := await best_match(turn):
        how = "names" if match.named else "resembles"
        hints.append(Hint(match.weight, f"The message {how} {match.tool.tool} on {match.tool.server}."))
    return max(hints, key=lambda hint: hint.weight, default=None)


SKILL = Skill(
    intent=replies.INTENT,
    title=Phrase("調べもの", "Research", "查资料"),
    when="The user wants facts about the world looked up (procedures, rules, prices, places, news), a web page read, "
    "their saved research notes shown or added to, or a connected tool used. Not grammar, words, translating, writing, "
    "personal advice, their deadlines or an employer's figures.",
    examples=[
        "在留カードの更新方法を調べて",
        "国民健康保険について検索してください",
        "奨学金について保存したメモを見せて",
        "Look up how to renew a student visa",
        "Research the rules for part-time work in Japan",
        "What have I saved about scholarships?",
        "帮我查一下在留卡怎么更新",
        "搜索一下日本的国民健康保险",
        "我保存过哪些关于奖学金的笔记？",
    ],
    example_file=Path(__file__).with_name("examples.txt"),
    run=run,
    buttons=[LOOK_UP],
    hint=hint,
    reads=True,
    loops=True,
    undo=saving.undo,
    in_words=replies.in_words,
    starter=Phrase(
        "留学生のアルバイトのルールを調べて",
        "Look up part-time work rules for students in Japan",
        "查一下留学生在日本打工的规定",
    ),
)
