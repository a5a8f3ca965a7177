"""What the words beside a date make of it: a deadline, a part of a name, or neither."""

import re

from .mention import Role

MARK_BEFORE = re.compile(
    r"(?:\b(?:due|by|before|until|till?|than|deadline|ddl|dl)\b|締め?切り?|〆切?|しめきり|期限|期日|提出日|截[止至]|最[晚迟])"
    r"(?:[ :はが是在为到于]|日期|时间|日|\b(?:is|on|at|date|the)\b){0,40}$",
    re.ASCII,
)
_MARK_AFTER = re.compile(
    r"[ )]*(?:まで|迄|中に|[がにの]?(?:締め?切|〆|しめきり|期限|提出|必着)"
    r"|[之以]?前|为止|截止|到期|要?提?交|(?:is (?:the )?)?(?:due|deadline)|ddl)"
)
_MODIFIER = re.compile(r"[の的]|'s\b|に?(?:出された|出た|もらった|習った)|布置|留的|から|开始|起")
_CONTEXT = 40


def role_of(text: str, start: int, end: int) -> Role:
    if _MARK_AFTER.match(text, end) or MARK_BEFORE.search(text[max(0, start - _CONTEXT) : start]):
        return "deadline"
    return "modifier" if _MODIFIER.match(text, end) else "plain"
