"""Research: saved notes first, then the web, and a report that cites only what a tool returned.

Requests for the tools of other MCP servers come here too, because this skill runs the tool loop.
"""

from pathlib import Path
from typing import Any

from ...phrase import Phrase
from ...router.tool_match import CLOSE, SURE, best_match
from ...skill import Hint, Reply, Skill
from ...tool_loop import Outcome, once
from ...turn import Turn
from . import replies
from .desk import Desk
from .request import asks_about_notes, read_request

INSTRUCTIONS = f"""You research questions for an international student in Japan.
Their saved notes have been searched already. If those do not settle the question, search the web (in Japanese for
matters in Japan), read the best pages, and save those worth keeping with a Japanese summary and a reliability.
If another tool suits the request better, use that. Make independent calls together. When you know enough, answer.
{replies.REPORT_RULES}"""


async def run(turn: Turn) -> Reply:
    request = read_request(turn.text)

    async def survey() -> list[Any]:
        match = await best_match(turn)
        # "調べて" asks for research, even if the topic sounds like a tool.
        if match and match.score >= (SURE if request.notes_only or request.says_look_up else CLOSE):
            return [turn.has_model, {"server": match.tool.server, "tool": match.tool.tool}]
        return [turn.has_model, None]

    has_model, other_tool = await once("survey", survey)
    if other_tool and not has_model:
        return replies.needs_model(**other_tool)
    has_subject = request.topic or request.addresses or request.notes_only or other_tool
    if not has_subject and not (has_model and turn.state["messages"]):
        return replies.which_topic(turn)

    desk = Desk(turn, request)
    await desk.look_in_notes()
    if not has_model:
        await desk.search_and_read()
        return await replies.extracts(desk)

    outcome = await desk.consult(INSTRUCTIONS)
    # Work with another server, or a count of notes, makes an answer without sources. Research does not.
    errand = bool(other_tool or turn.pending_as(replies.Asked) or desk.ran_errand(outcome))
    if not errand and not desk.tried_web and not replies.cites(desk, outcome.answer):
        # The model answered from memory, as small ones do, so the steps run in fixed order.
        if not has_subject and not desk.sources:
            return replies.which_topic(turn)
        await desk.search_and_read()
        outcome = Outcome("", outcome.calls, outcome.at_limit)
    if not errand and not desk.sources:
        return await replies.extracts(desk)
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
    when="The user wants facts looked up on the web or in their saved notes, or wants a connected tool used.",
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
    hint=hint,
    starter=Phrase(
        "留学生のアルバイトのルールを調べて",
        "Look up part-time work rules for students in Japan",
        "查一下留学生在日本打工的规定",
    ),
)
