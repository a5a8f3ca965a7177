"""What can be done for a hard sentence without a model: plain words for formal ones, and a space between phrases."""

import re

from .analysis import Token, tokenize

# Only what can be swapped in any sentence without changing its grammar or its sense.
_PLAINER = {
    "でございます": "です",
    "ではございません": "ではありません",
    "申し訳ございません": "すみません",
    "申し訳ありません": "すみません",
    "ご覧ください": "見てください",
    "ご覧になりま": "見ま",
    "いたしま": "しま",
    "おっしゃいま": "言いま",
    "承知しました": "わかりました",
    "かしこまりました": "わかりました",
    "ていただけますか": "てくれますか",
    "ております": "ています",
    "よろしいでしょうか": "いいですか",
    "いかがですか": "どうですか",
    "いかがでしょうか": "どうですか",
    "どのような": "どんな",
    "に関して": "について",
    "本日": "今日",
    "非常に": "とても",
    "少々": "少し",
    "後ほど": "あとで",
    "先ほど": "さっき",
    "しかしながら": "でも",
}
_FORMAL = re.compile("|".join(sorted(_PLAINER, key=len, reverse=True)))


def simplify(text: str) -> str:
    starts = {token.start for token in tokenize(text)}
    plain = _FORMAL.sub(lambda match: _PLAINER[match[0]] if match.start() in starts else match[0], text)
    tokens = tokenize(plain)
    spaced = (
        f" {token.surface}" if at and _starts_phrase(tokens[at - 1], token) else token.surface
        for at, token in enumerate(tokens)
    )
    return "".join(spaced)


def _starts_phrase(previous: Token, token: Token) -> bool:
    if token.kind in ("助詞", "助動詞", "接尾辞", "補助記号", "空白") or token.pos[1] == "助動詞語幹":
        return False
    if token.pos[1] == "非自立可能" and previous.surface in ("て", "で"):
        return False
    return previous.kind in ("助詞", "助動詞", "副詞", "連体詞", "接続詞") or previous.form.startswith("連体")
