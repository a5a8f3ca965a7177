"""A model's verdict on an interview, and its comments, each of which stands only if its quotation does."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, Field

from ...phrase import Phrase, detect_language
from ...reading.checks import Says, Translates
from ...text.folding import letters, single_spaced
from ...turn import Turn
from .progress import Exchange

Found = dict[str, Any]

REVIEW = """You coach international students for job interviews in Japan. Give up to four points on the content and
keigo of the answers, with one strength among them. Each point quotes a few words of an answer, copied exactly.
Say so if an answer misses its question."""


class Point(BaseModel):
    quote: str
    about: Literal["content", "keigo"] = "content"
    comment: Annotated[str, Says(needed=True)] = Field(description="One or two sentences in easy Japanese")
    translation: Annotated[str, Translates("comment")] = ""


class Review(BaseModel):
    points: list[Point]
    verdict: Annotated[str, Says()] = Field(
        default="", description="How it went overall and what to mend first: one or two sentences in easy Japanese"
    )
    verdict_translation: Annotated[str, Translates("verdict")] = ""


def point(number: int, quote: str, comment: Phrase, **more: object) -> Found:
    return {"number": number, "quote": quote, "comment": comment.to_json(), **more}


async def review(turn: Turn, answered: dict[int, Exchange]) -> tuple[Phrase | None, list[tuple[str, Found]]]:
    """The verdict, and the points less those that quote what the user never said."""
    room = 3000 // len(answered)
    facts = "\n".join(f"Q: {each.question}\nA: {each.answer[:room]}" for each in answered.values())
    written = await turn.ask(Review, REVIEW, facts=facts, window=0, temperature=0.3, recall=False)
    points: list[tuple[str, Found]] = []
    for found in written.points[:6]:
        quote = found.quote.strip(' \n「」『』"“”…')
        number = next((n for n, each in answered.items() if len(quote) > 1 and quote in each.answer), None)
        if number and found.comment.strip():
            points.append((found.about, point(number, quote, _translated(found.comment, found.translation))))
    usable = 0 < len(written.verdict.strip()) <= 300 and detect_language(written.verdict) == "ja"
    return _translated(written.verdict, written.verdict_translation[:800]) if usable else None, points


def merged(by_rules: list[Found], by_model: list[Found]) -> list[Found]:
    """One point for one quotation. On the very same words, the model's comment takes the place of the rules'."""
    points = [dict(found) for found in by_rules]
    replaceable = list(points)
    for new in by_model:
        words = letters(new["quote"])
        for old in points:
            known = letters(old["quote"])
            if old["number"] == new["number"] and known and (words in known or known in words):
                if words == known and old in replaceable:
                    old["comment"] = new["comment"]
                elif old["comment"] != new["comment"]:
                    old["comment"] = (Phrase(**old["comment"]) + Phrase(**new["comment"])).to_json()
                if not old.get("better"):
                    old["quote"] = max(old["quote"], new["quote"], key=len)
                replaceable = [each for each in replaceable if each is not old]
                break
        else:
            points.append(dict(new))
    return points


def _translated(text: str, translation: str) -> Phrase:
    text = single_spaced(text)
    return Phrase(text, *[single_spaced(translation) or text] * 2)
