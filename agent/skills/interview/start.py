"""Whether a message starts an interview, and with which company, length and focus."""

import re

from pydantic import ValidationError

from ...errors import ModelError, ToolError
from ...skill import OFFER_ANSWERS, Reply
from ...text.answers import read_answer
from ...text.folding import lowered, single_spaced
from ...text.questions import is_question, is_request
from ...tools.employers import FIND_COMPANIES, Mentioned
from ...turn import Turn
from . import rules
from .bank import bank, literal, say
from .material import material_for
from .progress import INTENT, MOST_QUESTIONS, USUAL_QUESTIONS, Interview, Offer, Setup
from .questions import first_question
from .replies import put
from .request import START, Start
from .sheet import as_material, claims_in, sheet_for

UNLISTED_COMPANY = re.compile(
    r"(株式会社[^\s、。の]{1,20}|[一-鿿ァ-ー]{1,20}株式会社|[A-Z][\w&.-]{1,30}?|[ァ-ー]{3,20})(?:の(?:模擬)?面接|的(?:模拟)?面试)"
    r"|interview (?:for|at|with) ([A-Z][A-Za-z&-]{1,30}(?: [A-Z][A-Za-z&-]{1,30}){0,2})"
)
NO_COMPANY = re.compile(
    "バイト|インターン|エンジニア|オンライン|グループ|メーカー|ビザ|コンサル|コンビニ|^(?:IT|SE|N[1-5]|Japan(?:ese)?)$"
)


async def start(turn: Turn) -> Reply:
    if rules.request_in(turn.text, whole=True) == "stop":
        return Reply(say("not_running"), state={"interview": []})
    offer, answer = turn.pending_as(Offer), read_answer(turn.text)
    accepted = bool(offer) and answer.stance == "yes"
    text = f"{turn.text} {offer.offered}" if offer and accepted else turn.text
    plain = rules.is_plain_start(text) or (rules.wording("only_again", text) and await wants_another(turn))
    if not turn.has_model or plain or (accepted and not answer.rest):
        return await _by_rules(turn, text, accepted)
    try:
        request = await turn.read(Start, START, window=6)
    except ModelError:
        return await _by_rules(turn, text, accepted)
    # An interview holds the conversation, so where model and rules disagree the user decides.
    if not accepted and (request.kind != "start" or rules.only_mentions(text)):
        return _offer(turn)
    if request.count and (lowered(request.count) not in rules.without_pace(text) or not rules.number_in(request.count)):
        request.count = rules.count_in(text)
    if not await _was_said(turn, request.company):
        request.company = await _named_company(turn, text) if request.company else ""
    else:
        request.company = await _in_japanese(turn, request.company)
    return await _begin(turn, request, text)


async def wants_another(turn: Turn) -> bool:
    """Right after a report, "let's practise again" need not say what."""
    again = rules.wording("again", turn.text) and rules.wording("practice", turn.text)
    again = again or rules.wording("only_again", turn.text)
    return again and not rules.only_mentions(turn.text) and "report" in await turn.last_data()


async def _by_rules(turn: Turn, text: str, accepted: bool) -> Reply:
    if accepted or rules.asks_for_practice(text) or await wants_another(turn):
        request = Start(kind="start", company=await _named_company(turn, text), count=rules.count_in(text))
        request.deep = rules.wording("deep", text)
        turn.understood(request)
        return await _begin(turn, request, text)
    turn.understood(Start(kind="unsure"))
    if rules.only_mentions(text):
        turn.hand_on("It speaks of an interview, but asks for no practice.")
    elif not rules.wording("job", text) and (rules.wording("practice", text) or is_question(text) or is_request(text)):
        turn.hand_on("It asks for something other than a job interview.")
    return _offer(turn)


def _offer(turn: Turn) -> Reply:
    choices = [each.ja for each in OFFER_ANSWERS]
    return Reply(say("offer"), choices=choices, awaiting=INTENT, pending=Offer(offered=turn.text[:300]))


def _as_before(turn: Turn, request: Start, text: str) -> Start:
    """Another round keeps whatever the message does not set anew."""
    if not (rules.wording("again", text) or rules.wording("only_again", text)) or not turn.state.get("last_interview"):
        return request
    try:
        last = Setup.model_validate(turn.state["last_interview"])
    except ValidationError:  # edited in the inspector
        return request
    kept = last.model_dump(exclude={"total"}) | {"count": str(last.total)}
    return request.model_copy(update={name: value for name, value in kept.items() if not getattr(request, name)})


async def _begin(turn: Turn, request: Start, text: str) -> Reply:
    request = _as_before(turn, request, text)
    discussed = turn.state.get("companies_discussed") or [{}]
    company = single_spaced(request.company)[:60] or str(discussed[-1].get("name", "")).replace("株式会社", "").strip()
    wanted = rules.number_in(request.count) or USUAL_QUESTIONS
    total = min(wanted, MOST_QUESTIONS)
    opening = say("opening_for" if company else "opening", company=literal(company), total=total)
    if wanted > total:
        opening += say("at_most", total=total)
    topics = [name for name in bank()["questions"] if name in request.topics and name != "closing"]
    focus = request.focus.strip()
    answers = await sheet_for(turn, company, topics, rules.wording("sheet", f"{text} {focus}"))
    material = await material_for(turn, focus) if focus else ""
    # A text that they have just pasted, or a focus on something else, comes before the entry sheet.
    if material and (material[:40] in turn.text or not rules.wording("sheet", f"{text} {focus}")):
        answers = []
    if answers:
        opening += say("with_sheet", titles=literal("、".join(each.title for each in answers)))
    interview = Interview(
        company=company,
        total=total,
        asked=[],
        touched=turn.now,
        focus=focus[:400],
        material=as_material(answers) or material,
        claims=claims_in(answers),
        topics=topics,
        deep=request.deep,
    )
    interview.asked.append(first := first_question(interview, request.question.strip(), request.translation.strip()))
    return put(turn, interview, opening + first.phrase)


async def _was_said(turn: Turn, name: str) -> bool:
    recalled = await turn.recall()
    said = [turn.text, *(each.text for each in (*turn.state["messages"], *recalled.facts, *recalled.hits))]
    return bool(name.strip()) and any(lowered(name) in lowered(text) for text in said)


async def _mentions(turn: Turn, text: str) -> list[Mentioned]:
    try:
        return (await turn.call(FIND_COMPANIES, text=text[:500])).mentions
    except ToolError:
        return []  # The interview needs only a name, so it can go ahead without the company server.


async def _in_japanese(turn: Turn, name: str) -> str:
    """Our data's name for the employer, if it knows the whole of what was written."""
    for mention in await _mentions(turn, name := name.strip()):
        if mention.company and not mention.related and (mention.start, mention.end) == (0, len(name)):
            return name if name in mention.company.short_name else mention.company.short_name
    return name


async def _named_company(turn: Turn, request: str) -> str:
    for mention in await _mentions(turn, request):
        if mention.sure or re.match("の(?:模擬)?面接", request[mention.end :]):
            return mention.company.short_name if mention.company else mention.text
    if (named := UNLISTED_COMPANY.search(request[:500])) and not NO_COMPANY.search(name := named[1] or named[2]):
        return name
    return ""
