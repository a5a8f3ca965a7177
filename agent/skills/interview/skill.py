"""A mock job interview: one question at a time, then a report that quotes the user's answers.

Code decides what comes next and measures the answers. A chat model, if there is one, words the questions and adds its
comments. The questions, checks and wording are in interview.toml.
"""

import asyncio
import re
import tomllib
from collections.abc import Iterator
from datetime import datetime, timedelta
from functools import cache
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, Field, ValidationError

from ...errors import ModelError, ToolError
from ...japanese.mistakes import casual_forms, check
from ...phrase import LANGUAGE_NAMES, Language, Phrase, detect_language
from ...skill import Hint, Reply, Skill, StateKey
from ...text import markdown, numbers
from ...text.answers import read_answer
from ...text.folding import lowered
from ...text.questions import ends_as_question
from ...text.sentences import sentences
from ...tools.employers import FIND_COMPANIES
from ...turn import Turn

INTENT = "interview.practice"
USUAL_QUESTIONS, MOST_QUESTIONS = 5, 12
LONGEST_KEPT, LONGEST_QUOTE, MOST_KEIGO_POINTS = 800, 70, 6
CHARACTERS_A_SECOND = 5
ABANDONED_AFTER = timedelta(hours=6)

ASK = """You are a Japanese company's interviewer, meeting an international student. Ask exactly one short question, in
polite Japanese at the student's level. Do not correct or assess the answer, and state no facts about the company."""
REVIEW = """You coach international students for job interviews in Japan. Give up to four points on the content and
keigo of the answers, with one strength among them. Each point quotes a few words of an answer, copied exactly."""

_NUMBER = rf"(\d{{1,4}}|{numbers.ENGLISH_NUMBER}|{numbers.HAN_NUMBER})"
COUNT = re.compile(
    rf"{_NUMBER} ?(?:[問题道]|[つ個]の?(?:質問|だけ)|个问题|[- ]?(?:\w+ )?questions?)|質問[はをが]? ?{_NUMBER}[つ個]"
)
_INVITES = re.compile("(?:か|ください|お願い(?:いた)?します)[。！]?$")
UNLISTED_COMPANY = re.compile(
    r"(株式会社[^\s、。の]{1,20}|[一-鿿ァ-ー]{1,20}株式会社|[A-Z][\w&.-]{1,30}?|[ァ-ー]{3,20})(?:の(?:模擬)?面接|的(?:模拟)?面试)"
    r"|interview (?:for|at|with) ([A-Z][A-Za-z&-]{1,30}(?: [A-Z][A-Za-z&-]{1,30}){0,2})"
)
NO_COMPANY = re.compile(
    "バイト|インターン|エンジニア|オンライン|グループ|メーカー|ビザ|コンサル|コンビニ|^(?:IT|SE|N[1-5]|Japan(?:ese)?)$"
)


class Exchange(BaseModel):
    topic: str
    question: str
    translation: dict[str, str] = {}
    follow_up: bool = False
    answer: str = ""
    characters: int = 0
    """Of the whole answer, of which only the beginning may be kept."""

    @classmethod
    def of(cls, topic: str, question: Phrase, *, follow_up: bool = False) -> "Exchange":
        translation = {"en": question.en, "zh": question.zh}
        return cls(topic=topic, question=question.ja, translation=translation, follow_up=follow_up)

    @property
    def phrase(self) -> Phrase:
        return Phrase(self.question, self.translation.get("en", ""), self.translation.get("zh", ""))


class Interview(BaseModel):
    """`asked` is the state key. The rest travels from reply to reply in `pending`."""

    company: str
    total: int
    asked: list[Exchange]
    """The last one is waiting for its answer."""
    touched: datetime


class Question(BaseModel):
    question: str = Field(description="A few words of acknowledgement, then the question, in Japanese")
    translation: str = ""


class Point(BaseModel):
    quote: str
    about: Literal["content", "keigo"] = "content"
    comment: str = Field(description="One or two sentences in easy Japanese")
    translation: str = ""


class Review(BaseModel):
    points: list[Point]


@cache
def bank() -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name("interview.toml").read_text("utf-8"))


def say(name: str, /, **values: object) -> Phrase:
    return Phrase(*bank()["say"][name]).format(**values)


def request_in(text: str) -> str | None:
    """`stop`, `skip`, `help` or `elsewhere` if the message asks for that; None if it is an answer."""
    if len(text) > 120:
        return None
    patterns = bank()["requests"]
    plain = lowered(text)
    clauses = [clause for part in re.split(r"[、。,.!?\n…~/]", plain) if (clause := part.strip(" 「」“”\"'"))]
    if any(re.fullmatch(patterns["stop_interview"], clause) for clause in clauses):
        return "stop"
    if any(re.fullmatch(patterns["elsewhere"], clause) for clause in clauses):
        return "elsewhere"
    meant = [clause for clause in clauses if not re.fullmatch(patterns["filler"], clause)]
    kinds = (kind for kind in ("stop", "skip", "help") if all(re.fullmatch(patterns[kind], c) for c in meant))
    return next(kinds, None) if meant else None


def wording(name: str, text: str) -> bool:
    """Whether a message outside an interview has this pattern of the bank's `starting`."""
    return bool(re.search(bank()["starting"][name], lowered(text[:600])))


def only_mentions(text: str) -> bool:
    asks_advice = wording("advice", text) and not wording("practice", text)
    return asks_advice or wording("refusal", text) or (wording("mention", text) and not wording("request", text))


def running(turn: Turn) -> Interview | None:
    try:
        interview = Interview.model_validate({**turn.pending, "asked": turn.state.get("interview")})
        usable = interview.asked and all(each.topic in bank()["questions"] for each in interview.asked)
        return interview if usable and turn.now - interview.touched < ABANDONED_AFTER else None
    except (ValidationError, TypeError):  # Empty, or edited out of shape in the inspector.
        return None


async def hint(turn: Turn) -> Hint | None:
    if turn.awaited == INTENT and running(turn):
        return Hint(10, "An interview is running, so this is an answer.")
    if only_mentions(turn.text):
        return Hint(-1, "It speaks of an interview, but asks for no practice.")
    return Hint(0.4, "The message names a mock interview.") if wording("named", turn.text) else None


async def run(turn: Turn) -> Reply:
    interview, request = running(turn), request_in(turn.text)
    if not interview:
        if request == "stop":
            return Reply(say("not_running"), state={"interview": []})
        # An interview takes every later message as an answer, so the router's guess alone does not start one.
        if (offered := turn.pending.get("offered")) and read_answer(turn.text).stance == "yes":
            return await begin(turn, f"{turn.text} {offered}")
        if wording("practice", turn.text) and not only_mentions(turn.text):
            return await begin(turn, turn.text)
        choices = ["はい、お願いします", "いいえ、大丈夫です"]
        return Reply(say("offer"), choices=choices, awaiting=INTENT, pending={"offered": turn.text[:300]})
    last = interview.asked[-1]
    if request == "elsewhere":
        return put(turn, interview, say("finish_first") + last.phrase)
    if request == "help":
        tip = Phrase(*bank()["questions"][last.topic]["tip"])
        return put(turn, interview, tip + last.phrase)
    if not request:
        last.answer, last.characters = turn.text.strip()[:LONGEST_KEPT], len("".join(turn.text.split()))
    if request == "stop" or len(interview.asked) >= interview.total:
        return await close(turn, interview)
    lead_in, upcoming = plan(interview)
    text = lead_in + upcoming.phrase
    if turn.has_model and last.answer and (worded := await reword(turn, interview, upcoming)):
        text, upcoming = worded, Exchange.of(upcoming.topic, worded, follow_up=upcoming.follow_up)
    interview.asked.append(upcoming)
    return put(turn, interview, text)


async def begin(turn: Turn, request: str) -> Reply:
    asked_for = COUNT.search(lowered(request))
    wanted = (numbers.number(asked_for[1] or asked_for[2]) if asked_for else 0) or USUAL_QUESTIONS
    company, total = await company_for(turn, request), min(wanted, MOST_QUESTIONS)
    first = Exchange.of("introduction", Phrase(*bank()["questions"]["introduction"]["ask"]))
    opening = say("opening_for" if company else "opening", company=literal(company), total=total)
    if wanted > total:
        opening += say("at_most", total=total)
    interview = Interview(company=company, total=total, asked=[first], touched=turn.now)
    return put(turn, interview, opening + first.phrase)


async def company_for(turn: Turn, request: str) -> str:
    """The company named in the request, else the one discussed last."""
    try:
        mentions = (await turn.call(FIND_COMPANIES, text=request[:500])).mentions
    except ToolError:
        mentions = []  # The interview needs only a name, so it can go ahead without the company server.
    for mention in mentions:
        if mention.sure or re.match("の(?:模擬)?面接", request[mention.end :]):
            return mention.company.short_name if mention.company else mention.text
    if (named := UNLISTED_COMPANY.search(request[:500])) and not NO_COMPANY.search(name := named[1] or named[2]):
        return name
    discussed = turn.state.get("companies_discussed") or [{}]
    return str(discussed[-1].get("name", "")).replace("株式会社", "").strip()


def plan(interview: Interview) -> tuple[Phrase, Exchange]:
    """The next question and what leads into it. A follow-up counts as a question, and never follows another."""
    last, questions = interview.asked[-1], bank()["questions"]
    company = Phrase.same(literal(interview.company)) if interview.company else say("us")
    closing = interview.total >= USUAL_QUESTIONS and len(interview.asked) == interview.total - 1
    if last.answer and not last.follow_up and not closing and (follow_up := probe(last, interview)):
        quote = excerpt(last.answer)
        quotable = in_japanese(last) and quote in last.answer and last.characters > 5
        lead_in = say("you_said", quote=literal(quote.rstrip("。"))) if quotable else say("thanks")
        return lead_in, Exchange.of(last.topic, follow_up.format(company=company), follow_up=True)
    covered = {each.topic for each in interview.asked}
    topic = "closing" if closing else next(name for name in questions if name not in covered)
    question = Phrase(*questions[topic]["ask"]).format(company=company)
    return say("thanks" if last.answer else "moving_on"), Exchange.of(topic, question)


def probe(exchange: Exchange, interview: Interview) -> Phrase | None:
    """Ask for what the answer lacks, else go deeper. A passable self-introduction is left as it is."""
    question, checks = bank()["questions"][exchange.topic], bank()["checks"]
    if not in_japanese(exchange):
        return say("in_japanese")
    if exchange.topic == "introduction" and exchange.characters >= 20:
        return None
    asked = [each.question for each in interview.asked]
    for wanted in (checks[name] for name in question["wants"]):
        if "ask" in wanted and wanted["ask"][0] not in asked and not re.search(wanted["pattern"], exchange.answer):
            return Phrase(*wanted["ask"])
    return Phrase(*question["deeper"]) if "deeper" in question else say("more")


async def reword(turn: Turn, interview: Interview, upcoming: Exchange) -> Phrase | None:
    """The model's wording of the next question, unless it is not one new question in Japanese."""
    task = "Ask a follow-up on something the student just said, such as" if upcoming.follow_up else "Move on and ask"
    facts = f"Company: {interview.company or 'not named'}.\n{task}: {upcoming.question}"
    worded = await turn.ask(Question, ASK, facts=facts, window=6, stream="question", recall=False)
    text = worded.question.strip()
    asks = [part for part in sentences(text) if ends_as_question(part) or _INVITES.search(part)]
    repeated = any(part in earlier.question for part in asks for earlier in interview.asked)
    if len(asks) != 1 or repeated or len(text) > 250 or detect_language(text) != "ja":
        return None
    translation = worded.translation.strip()[:600]
    return Phrase(text, translation, translation)


def put(turn: Turn, interview: Interview, text: Phrase) -> Reply:
    interview.touched, current = turn.now, interview.asked[-1]
    progress = {"number": len(interview.asked), "total": interview.total}
    notice = say("way_out", **progress)
    data = {"company": interview.company or None, "finished": False, "follow_up": current.follow_up, **progress}
    return Reply(
        text.ja,
        data | {"question": current.question},
        translation=translations(turn, text),
        notice=notice if turn.has_model or len(interview.asked) > 1 else notice + say("from_bank"),
        choices=["ヒント", "スキップ", "面接を終了する"],
        state={"interview": [each.model_dump() for each in interview.asked]},
        awaiting=INTENT,
        pending=interview.model_dump(mode="json", exclude={"asked"}),
    )


async def close(turn: Turn, interview: Interview) -> Reply:
    answered = {number: each for number, each in enumerate(interview.asked, 1) if each.answer}
    data: dict[str, Any] = {"company": interview.company or None, "finished": True}
    if not answered:
        return Reply(say("no_answers"), data, state={"interview": []})
    report = {
        "content": [point(n, *on_content(each)) for n, each in answered.items()],
        "length": [on_length(number, each) for number, each in answered.items()],
        "keigo": await asyncio.to_thread(on_keigo, answered),
    }
    notice: Phrase | None = say("by_rules")
    if turn.has_model:
        try:
            for about, found in await review(turn, answered):
                report[about].append(found)
                notice = None
        except ModelError:  # The way out must work even when the model does not.
            notice = say("model_failed") + say("by_rules")
    report["keigo"] = report["keigo"] or [without_faults(answered)]
    for points in report.values():
        points.sort(key=lambda found: found["number"])
    text = written_out(report, len(answered))
    data["report"] = report
    data["corrections"] = [
        {"original": found["quote"], "corrected": found["better"], "reason": found["comment"][turn.translation]}
        for found in report["keigo"]
        if found.get("better")
    ]
    again = f"{interview.company}の模擬面接をもう一度".removeprefix("の")
    return Reply(text.ja, data, translations(turn, text), notice, [again], {"interview": []})


def written_out(report: dict[str, list[dict[str, Any]]], answers: int) -> Phrase:
    def lines(language: Language) -> Iterator[str]:
        yield say("closing", count=answers)[language]
        for about, points in report.items():
            yield f"\n**{say(about)[language]}**\n"
            for found in points:
                quoted = f"「{literal(found['quote'])}」\n  " if found["quote"] else ""
                better = f"→「{literal(found['better'])}」\n  " if found.get("better") and language == "ja" else ""
                yield f"- Q{found['number']} {quoted}{better}{found['comment'][language]}"

    return Phrase(*("\n".join(lines(language)) for language in LANGUAGE_NAMES))


def point(number: int, quote: str, comment: Phrase, **more: object) -> dict[str, Any]:
    return {"number": number, "quote": quote, "comment": comment.to_json(), **more}


def on_content(exchange: Exchange) -> tuple[str, Phrase]:
    """The best sentence, what it does well, and what the answer lacks. A follow-up need not have every part."""
    if not in_japanese(exchange):
        return excerpt(exchange.answer), say("not_japanese")
    checks = bank()["checks"]
    wants = bank()["questions"][exchange.topic]["wants"]
    if exchange.follow_up:
        wants = dict.fromkeys([*wants, "reason", "experience", "result", "future", "number"])

    def met(text: str) -> list[str]:
        return [name for name in wants if re.search(checks[name]["pattern"], text)]

    best = max(sentences(exchange.answer) or [exchange.answer], key=lambda part: (len(met(part)), len(part)))
    lacking = [name for name in wants if name not in met(exchange.answer)]
    if exchange.follow_up:
        lacking = [] if met(best) else ["experience"]
    comments = [*(checks[name]["good"] for name in met(best)[:2]), *(checks[name]["advice"] for name in lacking[:1])]
    return excerpt(best), sum((Phrase(*comment) for comment in comments), Phrase.same(""))


def on_length(number: int, exchange: Exchange) -> dict[str, Any]:
    if not in_japanese(exchange):
        return point(number, "", say("nothing_to_judge"))
    least, most = (40, 250) if exchange.follow_up else bank()["questions"][exchange.topic]["length"]
    count = exchange.characters
    verdict = "short" if count < least else "long" if count > most else "right"
    comment = say(verdict, count=count, seconds=max(1, round(count / CHARACTERS_A_SECOND)), least=least, most=most)
    return point(number, "", comment, characters=count, least=least, most=most, verdict=verdict)


def on_keigo(answered: dict[int, Exchange]) -> list[dict[str, Any]]:
    points = []
    for number, exchange in answered.items():
        for sentence in sentences(exchange.answer) if in_japanese(exchange) else ():
            better, reasons = sentence, []
            for correction in check(sentence)[:1]:
                better, reasons = correction.corrected, [correction.reason]
            for pattern, word in bank()["wording"].items():
                if said := re.search(pattern, better):
                    better = re.sub(pattern, word, better)
                    reasons.append(say("interview_word", said=said[0], better=word))
            if casual := casual_forms(better):
                # With casual speech left in it, the sentence is no model to copy.
                reasons.append(say("casual", forms="」「".join(map(literal, casual[:3]))))
            if reasons:
                comment = sum(reasons, Phrase.same(""))
                points.append(point(number, sentence, comment, better=None if casual else better))
    return points[:MOST_KEIGO_POINTS]


def without_faults(answered: dict[int, Exchange]) -> dict[str, Any]:
    for polite in ("申しま|おりま|いたしま|いただ|伺|存じ|御社", "です|ま[すし]"):
        for number, exchange in answered.items():
            for sentence in sentences(exchange.answer):
                if re.search(polite, sentence):
                    return point(number, excerpt(sentence), say("polite") + say("no_keigo_fault"))
    return point(min(answered), "", say("nothing_to_judge"))


async def review(turn: Turn, answered: dict[int, Exchange]) -> list[tuple[str, dict[str, Any]]]:
    """The model's points, less those that quote what the user never said."""
    room = 3000 // len(answered)
    facts = "\n".join(f"Q: {each.question}\nA: {each.answer[:room]}" for each in answered.values())
    written = await turn.ask(Review, REVIEW, facts=facts, window=0, temperature=0.3, recall=False)
    points: list[tuple[str, dict[str, Any]]] = []
    for found in written.points[:6]:
        quote = found.quote.strip(' \n「」『』"“”…')
        number = next((n for n, each in answered.items() if len(quote) > 1 and quote in each.answer), None)
        if number and (comment := " ".join(found.comment.split())):
            translation = " ".join(found.translation.split()) or comment
            points.append((found.about, point(number, quote, Phrase(comment, translation, translation))))
    return points


def in_japanese(exchange: Exchange) -> bool:
    return detect_language(exchange.answer) == "ja"


def excerpt(answer: str) -> str:
    """The answer's first sentence of any substance."""
    parts = sentences(answer) or [answer]
    chosen = next((part for part in parts if len(part) > 8), parts[0])
    return chosen if len(chosen) <= LONGEST_QUOTE else f"{chosen[:LONGEST_QUOTE]}…"


def literal(text: str) -> str:
    """The user's words inside our Markdown."""
    return markdown.literal(" ".join(text.splitlines()))


def translations(turn: Turn, text: Phrase) -> dict[str, str]:
    """What a model writes comes in one language only."""
    languages: tuple[Language, ...] = (turn.translation,) if turn.has_model else ("en", "zh")
    return {language: text[language] for language in languages if text[language]}


SKILL = Skill(
    intent=INTENT,
    title=Phrase("模擬面接", "Mock interview", "模拟面试"),
    when="The user wants to practise a job interview now, with the assistant asking the questions.",
    examples=("面接の練習をしたいです", "模擬面接をお願いします", "Give me a mock interview", "我想练习面试"),
    example_file=Path(__file__).with_name("examples.txt"),
    run=run,
    state=[StateKey("interview", Phrase("面接の質問", "Interview questions", "面试问题"), show=("question",))],
    hint=hint,
    starter=Phrase("面接の練習をしたいです", "Let's practise a job interview", "我想练习面试"),
)
