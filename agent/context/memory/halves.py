"""A clause may name a subject and a school. When one of them goes, the fact is what it says of the other. Pure."""

import re

OTHER = {"school": "study", "study": "school"}
_CLAUSES = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        r"\bstudy(?:ing)?(?P<study> (?!at ).{1,200})(?P<school> at .+)",
        r"\b(?:am|['’]m) a(?P<study>n? .{1,200}) student(?P<school> at .+)",
        r"\bstudent(?P<study> (?:in|of|studying|majoring in) .{1,200})(?P<school> at .+)",
        r"\bstudent(?P<school> at .{1,200}?)(?P<study>,? (?:studying|majoring in) .+)",
        r"(?<![^、はも])(?P<school>[^、はも]+(?:大学院?|学校)で)(?P<study>.{1,200}を)(?:勉強|学|研究|専攻)",
        r"(?<![^、はも])(?P<school>[^、はも]+大学院?の)(?P<study>.{1,200}学部の)",
        r"(?P<school>在\w{1,60}?(?:大学|学院|学校))(?P<study>[学读念].+)",
    )
]


def half(topic: str, text: str) -> str:
    """The clause without the other topic's words; the whole of it if they cannot be told apart."""
    found = next(filter(None, (clause.search(text) for clause in _CLAUSES)), None)
    return text[: found.start(OTHER[topic])] + text[found.end(OTHER[topic]) :] if found else text
