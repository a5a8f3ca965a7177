"""The report on an interview. Code measures the answers, and a model adds its review."""

import asyncio
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from ...errors import ModelError
from ...japanese.mistakes import casual_forms, check
from ...phrase import LANGUAGE_NAMES, Language, Phrase
from ...skill import Reply
from ...text.sentences import sentences
from ...turn import Turn
from .bank import bank, literal, say, translations
from .progress import Exchange, Interview, excerpt, in_japanese
from .review import merged, point, review

MOST_KEIGO_POINTS = 6
CHARACTERS_A_SECOND = 5
CLEARLY_SHORT, CLEARLY_LONG = 0.6, 1.2  # of the ends of the range to aim for


async def close(turn: Turn, interview: Interview, *, skips_last: bool = False) -> Reply:
    """A question that was still open when they stopped was not skipped."""
    answered = {number: each for number, each in enumerate(interview.asked, 1) if each.answer}
    data: dict[str, Any] = {"company": interview.company or None, "finished": True}
    passed = enumerate(interview.asked if skips_last else interview.asked[:-1], 1)
    skipped = {number: each for number, each in passed if not each.answer}
    data["skipped"] = [{"number": number, "question": each.question} for number, each in skipped.items()]
    if not answered:
        return Reply(with_skipped(say("no_answers"), skipped), data, state=interview.ended)
    report = {
        "content": [point(n, *on_content(each)) for n, each in answered.items()],
        "length": [on_length(number, each) for number, each in answered.items()],
        "keigo": await asyncio.to_thread(on_keigo, answered),
    }
    data["corrections"] = [
        {"original": found["quote"], "corrected": found["better"], "reason": found["comment"][turn.translation]}
        for found in report["keigo"]
        if found.get("better")
    ]
    verdict = None
    notice: Phrase | None = say("by_rules")
    if turn.has_model:
        with suppress(ModelError):  # The way out must work even when the model does not.
            verdict, reviewed = await review(turn, answered)
            # The rules only spot words, so their remark on content gives way wherever the model has one.
            judged = {p["number"] for about, p in reviewed if about == "content" and in_japanese(answered[p["number"]])}
            report["content"] = [found for found in report["content"] if found["number"] not in judged]
            for section in ("content", "keigo"):
                report[section] = merged(report[section], [found for about, found in reviewed if about == section])
            notice = None if reviewed or verdict else notice
    report["keigo"] = report["keigo"] or [without_faults(answered)]
    for points in report.values():
        points.sort(key=lambda found: found["number"])
    text = with_skipped(written_out(report, len(answered), verdict), skipped)
    data["report"] = report
    again = f"{interview.company}の模擬面接をもう一度".removeprefix("の")
    return Reply(text.ja, data, translations(turn, text), notice, [again], interview.ended)


def with_skipped(text: Phrase, skipped: dict[int, Exchange]) -> Phrase:
    """Each with the advice on how to answer it."""

    def lines(language: Language) -> Iterator[str]:
        yield f"{text[language]}\n\n**{say('skipped')[language]}**\n"
        for number, each in skipped.items():
            tip = Phrase(*bank()["questions"][each.topic]["tip"])
            yield f"- Q{number} {each.phrase[language] or each.question}\n  {tip[language]}"

    return Phrase(*("\n".join(lines(language)) for language in LANGUAGE_NAMES)) if skipped else text


def written_out(report: dict[str, list[dict[str, Any]]], answers: int, verdict: Phrase | None = None) -> Phrase:
    def lines(language: Language) -> Iterator[str]:
        yield say("closing", count=answers)[language]
        if verdict:
            yield f"\n{verdict[language]}"
        for about, points in report.items():
            yield f"\n**{say(about)[language]}**\n"
            remarks = [found for found in points if found.get("verdict") != "right"]
            if about == "length" and not remarks:
                yield say("lengths_fine")[language]
            for found in remarks:
                quoted = f"「{literal(found['quote'])}」\n  " if found["quote"] else ""
                better = f"→「{literal(found['better'])}」\n  " if found.get("better") and language == "ja" else ""
                yield f"- Q{found['number']} {quoted}{better}{found['comment'][language]}"

    return Phrase(*("\n".join(lines(language)) for language in LANGUAGE_NAMES))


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
    shortest, longest = round(least * CLEARLY_SHORT), round(most * CLEARLY_LONG)
    verdict = "short" if count < shortest else "long" if count > longest else "right"
    comment = say(verdict, count=count, seconds=max(1, round(count / CHARACTERS_A_SECOND)), least=least, most=most)
    return point(number, "", comment, characters=count, least=shortest, most=longest, verdict=verdict)


def on_keigo(answered: dict[int, Exchange]) -> list[dict[str, Any]]:
    points = []
    for number, exchange in answered.items():
        for sentence in sentences(exchange.answer) if in_japanese(exchange) else ():
            better, reasons = sentence, []
            found = check(sentence)
            if doubtful := [each for each in found if each.sentence]:
                changes = (f"「{literal(each.original)}」→「{literal(each.corrected)}」" for each in doubtful)
                reasons = [Phrase.same("".join(changes)), *dict.fromkeys(each.reason for each in doubtful)]
            elif found:
                better, reasons = found[0].corrected, [found[0].reason]
            for pattern, word in bank()["wording"].items():
                if said := re.search(pattern, better):
                    better = re.sub(pattern, word, better)
                    reasons.append(say("interview_word", said=said[0], better=word))
            if casual := casual_forms(better):
                # With casual speech left in it, the sentence is no model to copy.
                reasons.append(say("casual", forms="」「".join(map(literal, casual[:3]))))
            if reasons:
                comment = sum(reasons, Phrase.same(""))
                points.append(point(number, sentence, comment, better=None if casual or doubtful else better))
    return points[:MOST_KEIGO_POINTS]


def without_faults(answered: dict[int, Exchange]) -> dict[str, Any]:
    for polite in ("申しま|おりま|いたしま|いただ|伺|存じ|御社", "です|ま[すし]"):
        for number, exchange in answered.items():
            for sentence in sentences(exchange.answer):
                if re.search(polite, sentence):
                    return point(number, excerpt(sentence), say("polite") + say("no_keigo_fault"))
    return point(min(answered), "", say("nothing_to_judge"))
