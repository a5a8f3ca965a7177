"""Whether a message asks something, by its form. Many are typed or spoken without a question mark."""

import re

from .folding import lowered

# Private-use characters stand for words that a caller has taken out, so they are not punctuation.
_MARKS = r"[^\w\ue000-\uf8ff]{0,20}"
_ENDING = re.compile(rf"\?$|(?:[すた]か|っけ|かな|吗|来着){_MARKS}$")
_OPENING = re.compile(rf"{_MARKS}(?:what|which|when|how many|(?:did|have) i)(?![a-z])")
_LIKELY = re.compile(
    rf"\?|(?:[んの]か|呢){_MARKS}$|[でま]すか(?!ら)|吗|什么|怎么[说写读用]|哪[里儿个些]|是谁|多少|几[岁月号]|是不是"
    r"|^(?:whats|where|who|why|how|is|are|does|am i|(?:do|did|can) (?:you|i|we|they))(?![a-z])"
)
_REQUEST = re.compile(
    r"(?:(?<!まし)て|[いん]で)(?:ください|下さい|くれ(?:る|ない)?|ほしい(?:です)?|欲しい(?:です)?)?(?:$|[。!:])"
    r"|(?<!よろしく)(?<!宜しく)(?:お願い|おねがい)|知りたい(?:です)?(?:$|。)"
    r"|(?:^|[,.!。:] ?)(?:请(?!多|假|客|了)|麻烦你|[帮教]我|给我|告诉我|翻译|解释)|[讲说改写释绍]一下"
    r"|(?:^|[.!] )(?:please|explain|translate|write|rewrite|revise|draft|summari[sz]e|describe|define|proofread"
    r"|(?:tell|give|show|help|teach) me|(?:correct|check|fix|make) (?:my|this|it)|i need (?:help|advice))\b"
)


def ends_as_question(text: str) -> bool:
    """With a question mark or a question particle."""
    return bool(_ENDING.search(lowered(text)))


def is_question(text: str, *, loosely: bool = False) -> bool:
    """`loosely` also counts signs that a statement can have: 要交作业呢, 没什么, "how nice"."""
    text = lowered(text)
    return bool(_ENDING.search(text) or _OPENING.match(text) or (loosely and _LIKELY.search(text)))


def is_request(text: str) -> bool:
    """Whether it tells the reader to do something: 教えて, 帮我…, "explain…"."""
    return bool(_REQUEST.search(lowered(text)))
