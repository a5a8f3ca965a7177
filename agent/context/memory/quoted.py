"""The parts of a message that someone else wrote, or that are only material to work on."""

import re

QUOTATION = re.compile(r""""[^"]*"|“[^“”]*”|「[^「」]*」|『[^『』]*』|‘[^‘’]*’|(?<!\w)'[^'\n]*'(?!\w)""")

_BLOCK = re.compile(r"```.*?(?:```|\Z)|^ {0,3}[>＞][^\n]*", re.DOTALL | re.MULTILINE)
# Nothing marks where such a text ends, so all that follows counts.
_INTRODUCED = re.compile(
    r"(?:\b(?:translate|correct|proofread|check|fix|rewrite)\b|訳して|翻訳|添削|直して|翻译|修改)[^.。\n]{0,40}[:：](?!\d\d|//)"
    r"|(?:\b(?:translate|proofread)\b|訳して|添削して|翻译[成一])[^.。\n]{0,30}[.。]?\n"
    r"|(?:\b(?:e?mail|message|letter|text|essay|wrote|says|said|sent)\b|メール|メッセージ|手紙|文章|作文|例文|邮件|消息|来信)"
    r"(?![ ]?(?:address|アドレス|[:：] ?[\w.+-]{1,64}@))[^.。\n]{0,30}[:：](?!\d\d|//)"
    r"|^(?:dear \w|(?:from|subject|件名|差出人|发件人)[:：]|尊敬的|拝啓)"
    r"|^[^\n]{1,30}(?<![仕模同多お疲れ])(?:様|各位|御中)$"
    r"|お世話になっております",
    re.IGNORECASE | re.MULTILINE,
)
_EXERCISE = re.compile(
    r"\b(?:translate|proofread|(?:correct|check|fix) (?:this|these|that|it|my))\b"
    r"|\bis (?:this|that|it) (?:\w+ )?(?:correct|right|natural)\b"
    r"|訳して|添削|直して|(?:正しい|自然)ですか|合って(?:い?ます|る)|翻译(?:成|一下)|帮我(?:翻译|修?改)|对吗",
    re.IGNORECASE,
)


def without_pasted(message: str) -> str:
    """Without code blocks, `>` lines, letters, and what is introduced as a text to read or work on."""
    message = _BLOCK.sub("", message)
    return message[: pasted.start()] if (pasted := _INTRODUCED.search(message)) else message


def is_exercise(message: str) -> bool:
    """It asks for a translation or a correction, so any sentence in it may be the material."""
    return bool(_EXERCISE.search(message))
