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


def ends_as_question(text: str) -> bool:
    """With a question mark or a question particle."""
    return bool(_ENDING.search(lowered(text)))


def is_question(text: str, *, loosely: bool = False) -> bool:
    """`loosely` also counts signs that a statement can have: 要交作业呢, 没什么, "how nice"."""
    text = lowered(text)
    return bool(_ENDING.search(text) or _OPENING.match(text) or (loosely and _LIKELY.search(text)))
