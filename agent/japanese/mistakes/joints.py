"""Where one clause of a sentence ends and another goes on."""

from .sentence import Sentence

_INFLECTED = ("動詞", "形容詞", "助動詞")


def joints(s: Sentence) -> list[tuple[int, int]]:
    """The first and last token of every predicate but the closing one."""
    found, at = [], s.next_predicate(-1)
    while at >= 0:
        last = at
        while _continues(s, last + 1):
            last += 1
        is_adverb = s[at].kind == "形容詞" and at == last and s[at].surface.endswith("く") and s[at + 1].surface != "て"
        is_link = s[at].surface == "で" and s[at - 1].surface == "の"
        goes_on = any(token.kind not in ("助詞", "補助記号") for token in s.tokens[last + 1 :])
        if goes_on and not is_adverb and not is_link:
            found.append((at, last))
        at = s.next_predicate(last)
    return found


def _continues(s: Sentence, at: int) -> bool:
    """Whether this token is more of the same predicate: 読んでいます, 高くない, 行くんです, 学生ではない."""
    token, following = s[at], s[at + 1]
    if token.kind == "助動詞" or token.pos[1] == "助動詞語幹":
        return True
    if token.kind in _INFLECTED:
        return token.pos[1] == "非自立可能"
    if token.pos[1] == "準体助詞":
        return following.surface in ("です", "だ")
    if s.particle(at, "に"):
        return following.normal == "成る"  # お待ちになる
    helper = following.kind in _INFLECTED and following.pos[1] == "非自立可能"
    return helper and s.particle(at, "て", "で", "は", "も")
