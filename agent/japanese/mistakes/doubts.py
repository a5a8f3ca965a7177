"""Signs that a mended sentence is still wrong. They are looser than rules: a false one only shortens what is shown."""

import re
from collections.abc import Callable, Sequence

from ...text.matching import Matcher
from .conjugation import form_of
from .existence import says_what_one_is
from .joints import joints
from .sentence import Fix, Sentence
from .tense import contradicts_its_day

# The longer a sentence, the likelier that it holds a mistake which no rule knows.
_LONGEST_SHOWN_WHOLE = 40
_CASES = ("が", "を", "に", "へ")
_NEEDS_NEGATIVE = ("あまり", "あんまり", "全然", "ぜんぜん", "決して", "しか")
_NEGATIVE = re.compile("な[いかくけ]|ません|ず|大丈夫|違|だめ|ダメ")


def is_doubtful(s: Sentence, made: Sequence[Fix], has_mistake: Callable[[str], object]) -> bool:
    """`made` are the fixes, placed where they stand in the mended sentence."""
    if len(s.text) > _LONGEST_SHOWN_WHOLE or contradicts_its_day(s) or any(_is_odd(s, at) for at, _ in s):
        return True
    if not (inner := joints(s)):
        return False
    # Most rules read only the closing clause. Two clauses pass if their joint was the one mistake, as in 日曜日ので,
    # and the first is sound as a sentence of its own.
    first, last = inner[0]
    only_joint = len(inner) == 1 and all(fix.start <= s[last].end and fix.end >= s[first].start for fix in made)
    runs_on = s[last].form.startswith("終止") and s[last + 1].kind != "助詞" and s[last + 1].pos[1] == "読点"
    return not only_joint or runs_on or any(has_mistake(clause) for clause in _on_its_own(s, first, last))


def _on_its_own(s: Sentence, first: int, last: int) -> list[str]:
    """The sentence up to this predicate, and with a polite verb too, which some rules wait for."""
    ending = "ました。" if s[last].conjugation == "助動詞-タ" else "ます。"
    polite = [s.text[: s[first].start] + form_of(s[first], "stem") + ending] if s[first].kind == "動詞" else []
    return [s.text[: s[last].end] + "。", *polite]


def _is_odd(s: Sentence, at: int) -> bool:
    token, following = s[at], s[at + 1]
    if token.surface in _NEEDS_NEGATIVE:
        return following.surface not in ("に", "の") and not _NEGATIVE.search(s.after(at))
    if token.conjugation.startswith("文語") or (token.pos[1] == "フィラー" and at):
        return True  # what the dictionary makes of a misspelling
    if token.kind in ("動詞", "形容詞") and token.surface == token.lemma:
        return s.particle(at + 1, "を") or (token.kind == "動詞" and following.lemma in ("です", "ます"))
    if token.kind == "動詞" and token.form.startswith(("未然形", "連用形-促音便", "連用形-撥音便", "連用形-イ音便")):
        return following.kind not in ("助詞", "助動詞")
    if token.kind != "助詞" or token.surface not in (*_CASES, "は"):
        return False
    if following.kind == "助詞" and following.surface in (*_CASES, token.surface):
        return True
    verb = s.next_predicate(at)
    if token.surface in ("を", "へ") and s[verb].kind != "動詞":
        return True
    between = range(at + 1, verb)
    if token.surface == "を":
        return s[verb].normal in ("有る", "居る") or any(s.particle(k, "を") for k in between)
    # 私は猫がいます may pass, but the は of 私は学生がいます and 私は部屋がいます is seldom what was meant.
    return token.surface == "が" and s[verb].normal == "居る" and says_what_one_is(s, at - 1)


def changed_phrases(original: str, corrected: str) -> list[tuple[int, int, int, int]]:
    """Each change, with the words on both sides of it: its span in the original, then in the corrected."""
    s, spans = Sentence(original), []
    edits = [edit for kind, *edit in Matcher(original, corrected, False).get_opcodes() if kind != "equal"]
    for a, b, c, d in edits:
        first = max((i for i, token in s if token.start < a and _begins_phrase(s, i)), default=0)
        last = next((i for i, token in s if token.end > b), len(s.tokens) - 1)
        while s[last + 1].kind in ("助動詞", "接尾辞") or s[last + 1].pos[1] in ("接続助詞", "非自立可能"):
            last += 1
        last += s[last].surface == "の" and s.particle(last + 1, "で", "に")
        start, end = min(a, s[first].start), max(b, s[last].end)
        spans.append((start, end, c - (a - start), d + (end - b)))
        if len(spans) > 1 and spans[-2][1] >= start:
            spans[-2:] = [(spans[-2][0], end, spans[-2][2], spans[-1][3])]
    return spans


def _begins_phrase(s: Sentence, at: int) -> bool:
    joined = s[at - 1].kind in ("名詞", "接頭辞") and s[at].kind != "形容詞"
    return s[at].kind not in ("助詞", "助動詞", "接尾辞", "補助記号") and not joined
