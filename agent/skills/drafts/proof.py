"""What rules can say about a document. Each function blocks while the dictionary opens."""

import re
from itertools import islice

from ...japanese.mistakes import Correction, casual_forms, corrections
from ...phrase import Phrase, detect_language
from ...text.sentences import split_sentences
from . import cues, gaps
from .gaps import SUBJECT
from .tools import Kind

_ADDRESSEE = re.compile(r"(?m)^.{1,40}(?:先生|教授|様|さま|御中|各位|老师)[、，：:へ]?$|^(?:Dear|Hi|Hello) ")
_TO_A_SUPERIOR = re.compile("先生|教授|様|御中|採用|[御貴]社")
_CLOSING = re.compile("(?:お願い|おねがい)(?:いた|致)?します|申し上げます|失礼(?:いた)?します|敬具")
_MOST_FINDINGS, _LONG_SENTENCE = 30, 100

_NO_SUBJECT = Phrase(
    "件名がありません。用件と名前を入れましょう。",
    "It has no subject. Give the matter and your name.",
    "没有邮件主题。请写明事由和姓名。",
)
_NO_ADDRESSEE = Phrase(
    "宛名がありません。最初の行に書きましょう。", "It names no addressee on its first line.", "开头没有称呼。"
)
_NO_SIGNATURE = Phrase(
    "署名がありません。最後に所属と名前を書きましょう。",
    "It has no signature. End with your school and name.",
    "没有署名。请在结尾写上学校和姓名。",
)
_NO_CLOSING = Phrase(
    "結びの言葉がありません。「よろしくお願いいたします。」などで終えましょう。",
    "It has no closing line, such as よろしくお願いいたします。",
    "没有结束语，例如「よろしくお願いいたします。」。",
)
_CASUAL = Phrase(
    "くだけた表現か、です・ます体でない文末があります：「{forms}」",
    "Casual words or plain endings: 「{forms}」",
    "有口语或简体结尾：「{forms}」",
)
_LONG = Phrase(
    "{n}字の文があります。二つに分けると読みやすくなります。",
    "One sentence has {n} characters. Split it in two.",
    "有一句长达{n}字，建议拆成两句。",
)


def kind_of(request: str, text: str = "") -> Kind:
    if SUBJECT.match(text) or _ADDRESSEE.search(text[:120]) or cues.has("email", request):
        return "email"
    about_oneself = cues.has("sheet_topic", text[:80]) or re.search("[御貴]社", text)
    return (
        "entry_sheet"
        if cues.has("entry_sheet", request) or cues.has("sheet_topic", request) or about_oneself
        else "text"
    )


def findings(text: str, kind: Kind) -> list[Correction]:
    if detect_language(text) != "ja":
        return []
    found = corrections(text, formal=_is_formal(text, kind))
    return list(islice((each for each in found if not gaps.gaps_in(each.sentence or each.original)), _MOST_FINDINGS))


def corrected(text: str, found: list[Correction]) -> str:
    """Sentence by sentence, so that a short one is not mended inside another."""
    better: dict[str, str] = {}
    for each in found:
        sentence = each.sentence or each.original
        better[sentence] = better.get(sentence, sentence).replace(each.original, each.corrected, 1)
    return "".join(piece.replace(own := piece.strip(), better.get(own, own)) for piece in split_sentences(text))


def advice(text: str, kind: Kind) -> list[Phrase]:
    """What rules notice and cannot mend."""
    if detect_language(text) != "ja":
        return []
    notes, body = [], without_subject(text)
    if kind == "email":
        signed = not body.endswith(("。", "す", "か", "？", "！"))
        parts = {
            _NO_SUBJECT: body != text,
            _NO_ADDRESSEE: _ADDRESSEE.search(body[:200]),
            _NO_CLOSING: _CLOSING.search(body),
            _NO_SIGNATURE: signed,
        }
        notes += [note for note, present in parts.items() if not present]
    # An answer that keeps to である throughout is in a register of its own.
    if (
        _is_formal(text, kind)
        and re.search("(?:です|ます|ました)。", body)
        and (forms := casual_forms(gaps.blanked(body)))
    ):
        notes.append(_CASUAL.format(forms="」「".join(forms[:6])))
    if (longest := max(map(len, split_sentences(body)), default=0)) > _LONG_SENTENCE:
        notes.append(_LONG.format(n=longest))
    return notes


def without_subject(text: str) -> str:
    return SUBJECT.sub("", text)


def _is_formal(text: str, kind: Kind) -> bool:
    return kind == "entry_sheet" or (kind == "email" and _TO_A_SUPERIOR.search(text) is not None)
