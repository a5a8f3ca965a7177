"""Which question comes next. Code plans it, and a model's wording of it is checked."""

import re

from ...phrase import Phrase, detect_language
from ...text.questions import ends_as_question
from ...text.sentences import sentences
from .bank import bank, literal, say
from .progress import FEW_QUESTIONS, USUAL_QUESTIONS, Exchange, Interview, excerpt, in_japanese

_INVITES = re.compile("(?:か|ください|(?<!よろしく)お願い(?:いた)?します)[。！]?$")


def first_question(interview: Interview, text: str, translation: str) -> Exchange:
    """A short interview with a focus or an entry sheet spares no question for a self-introduction.

    `text` is the model's.
    """
    topic = "introduction"
    if interview.total <= FEW_QUESTIONS and (from_sheet := _about_the_sheet(interview)):
        return from_sheet
    if interview.focus and interview.total <= FEW_QUESTIONS:
        if worded := reworded(interview, text, translation):
            return Exchange.of(_focal_topic(interview), worded)
        topic = next(iter(interview.topics), topic)
    return Exchange.of(topic, Phrase(*bank()["questions"][topic]["ask"]).format(company=_company(interview)))


def _about_the_sheet(interview: Interview) -> Exchange | None:
    asked = {each.quote for each in interview.asked}
    for claim in interview.claims:
        if claim.quote not in asked and claim.topic in bank()["questions"]:
            asks = bank()["sheet"]["ask"]
            ask = Phrase(*asks.get(claim.topic if claim.about == "point" else "result", asks["point"]))
            question = say("you_wrote", quote=literal(claim.quote)) + ask.format(company=_company(interview))
            return Exchange.of(claim.topic, question, quote=claim.quote)
    return None


def stays_on_focus(interview: Interview, planned: Exchange) -> bool:
    """Whether a model digs into the focus, in the place of a planned question that would leave it."""
    stays = planned.follow_up or planned.quote or planned.topic in [*interview.topics, "closing"]
    return bool(interview.focus) and not stays


def as_worded(interview: Interview, planned: Exchange, worded: Phrase) -> Exchange:
    if stays_on_focus(interview, planned):
        topic = _focal_topic(interview)
        return Exchange.of(topic, worded, follow_up=any(each.topic == topic for each in interview.asked))
    return Exchange.of(planned.topic, worded, follow_up=planned.follow_up, quote=planned.quote)


def _focal_topic(interview: Interview) -> str:
    return next(iter(interview.topics), "effort")


def _company(interview: Interview) -> Phrase:
    return Phrase.same(literal(interview.company)) if interview.company else say("us")


def plan(interview: Interview) -> tuple[Phrase, Exchange]:
    """The next question and what leads into it. A follow-up counts as a question."""
    last, questions = interview.asked[-1], bank()["questions"]
    company = _company(interview)
    closing = interview.total >= USUAL_QUESTIONS and len(interview.asked) == interview.total - 1
    dug = all(each.follow_up for each in interview.asked[-2 if interview.deep else -1 :])
    if last.answer and not dug and not closing and (follow_up := probe(last, interview)):
        quote = excerpt(last.answer)
        quotable = in_japanese(last) and quote in last.answer and last.characters > 5
        lead_in = say("you_said", quote=literal(quote.rstrip("。"))) if quotable else say("thanks")
        return lead_in, Exchange.of(last.topic, follow_up.format(company=company), follow_up=True)
    lead_in = say("thanks" if last.answer else "moving_on")
    if not closing and (from_sheet := _about_the_sheet(interview)):
        return lead_in, from_sheet
    covered = {each.topic for each in interview.asked}
    fresh = (name for name in [*interview.topics, *questions] if name in questions and name not in covered)
    topic = "closing" if closing else next(fresh)
    question = Phrase(*questions[topic]["ask"]).format(company=company)
    return lead_in, Exchange.of(topic, question)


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
    return Phrase(*question["deeper"]) if "deeper" in question and not exchange.follow_up else say("more")


def reworded(interview: Interview, text: str, translation: str) -> Phrase | None:
    """The model's wording of the next question, unless it is not one new question in Japanese."""
    asks = [part for part in sentences(text) if ends_as_question(part) or _INVITES.search(part)]
    repeated = any(part in earlier.question for part in asks for earlier in interview.asked)
    if len(asks) != 1 or repeated or len(text) > 250 or detect_language(text) != "ja":
        return None
    translation = translation[:600]
    return Phrase(text, translation, translation)
