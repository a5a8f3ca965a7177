"""Whether rules explain every word of a message. Only then may they write without asking.

A title can be any words, so it is judged by grammar: a name has no pronoun, auxiliary, negation or clause of its own.
"""

import re
from collections.abc import Sequence

from ...phrase import detect_language
from ...text.folding import lowered
from . import cues, occurrences, offsets, targets
from .card import Item
from .request import Task
from .tools import Mention

_SHORT_BYTES = 150
_NAME_BYTES = 75
_NAME_WORDS = 7
_LINK = re.compile(r"https?://[!-~]+ ?")
_KANA = re.compile("[ぁ-ヺ]")
_CLAUSE = re.compile(
    r"[,、;?!。\n「」“”\"]|:\s(?<!\w:\s)|^[^:]{1,40}:(?!\w+:|\d)|n't|'(?:ll|d|m|ve|re)\b|^[a-z]{4,20} [ぁ-鿿]"
    r"|\b(?:i|me|you|your|we|he|she|his|her|they|their|it|this|that|is|are|am|be|been|has|have|do|does|did|will|can"
    r"|could|should|not|no|never|so|or|when|what|who|which|before|after|until|since|than|too|very|still|friend)\b"
    r"|友達|友人|彼女?[のはが]|[あこそ]の|[あこそ]れ",
    re.ASCII,
)
_ERRAND = re.compile(r"\b(?:an?|the|my|to|about)\b|[^ぁ-ん](?:[をにへ]|[うくぐすつぬぶむる]$)", re.ASCII)
_CHINESE_CLAUSE = re.compile(
    "[我你他她没吗呢了是很太帮把被但这那也]| [再还就都顺]|不(?![动動])|说(?!明)|什么|怎么|因为|朋友|室友|一[封个篇下]"
)
_HIRAGANA = re.compile("[ぁ-ん]+")
_IN_A_NAME = re.compile(
    "[いきぎしちびみりえけげせめれ]{0,2}(?:の|と|への|との|についての)?|[おご]|の[おご]|かだい|しゅくだい"
)
_IN_AN_ERRAND = re.compile("[いきぎしちびみりえけげせめれ]?[をにへ][おご]?|[ぁ-ん]?[うくぐすつぬぶむる]")
_HEDGE = re.compile(
    r"\b(?:if|unless|maybe|might|probably|perhaps|(?:was|were)(?! \w+ed\b)|had|heard"
    r"|said|says|think|because|but|why|how)\b"
    r"|らしい|かも|たら|なら(?!な|り)|はず|みたい|と思|って言|だって|だった|でした|けど"
    r"|如果|要是|可能|好像|也许|大概|听说|老师说|本来|原来|但是",
    re.ASCII,
)
_UNTIL = re.compile(r"まで|\b(?:until|till)\b", re.ASCII)
_NOT_YET = re.compile(r"'ll\b|\b(?:will|gonna|going|need|should|must|want|got|gotta|have to)\b|[要得该须]", re.ASCII)


def is_name(title: str, errand: bool = False) -> bool:
    """`errand` allows a thing to do, as in "call the bank"."""
    words = _LINK.sub("", lowered(title))
    if len(words.encode()) > _NAME_BYTES or len(words.split()) > _NAME_WORDS or _CLAUSE.search(words):
        return False
    if not _KANA.search(words) and _CHINESE_CLAUSE.search(words):
        return False
    runs = _HIRAGANA.findall(words)
    grammar = all(_IN_A_NAME.fullmatch(run) or (errand and _IN_AN_ERRAND.fullmatch(run)) for run in runs)
    return grammar and (errand or not _ERRAND.search(words.replace("について", "")))


def is_due_errand(task: Task) -> bool:
    """大晦日までに家賃を払う ends with its verb, and not with the name of a task."""
    due = task.when is not None and task.when.role == "deadline" and not task.when.problem
    return task.action == "add" and due and "を" in task.words


def is_quoted(text: str, mentions: Sequence[Mention]) -> bool:
    """Every date stands in a quotation, or after a lead-in in another language: they are someone else's words."""
    spans = [match.span() for match in cues.QUOTATION.finditer(text)]
    lead = re.match(r"([^:：\n]{2,80})(?:(?<!\d):(?!//)|：|\n)", text)
    if lead and detect_language(lead[1]) != detect_language(text[lead.end() :]):
        spans.append((lead.end() - 1, len(text) + 1))
    return bool(mentions) and all(any(start < m.start and m.end < end for start, end in spans) for m in mentions)


def explained(text: str, tasks: Sequence[Task], mentions: Sequence[Mention]) -> bool:
    # A date inside a title, or "three days after" something, is a reckoning that rules do not follow.
    titles = [task.words for task in tasks if task.action == "add"]
    reckoned = any(
        any(m.text in title for title in titles)
        or (text[: m.start].endswith(("の", "的")) and offsets.has_length(m.text) and m.text[-1] in "前後后")
        for m in mentions
        if m.problem != "vague"
    )
    return not reckoned and not is_quoted(text, mentions) and all(_explained(text, task) for task in tasks)


def _explained(text: str, task: Task) -> bool:
    if task.doubt or task.action in ("list", "undo"):
        return not task.doubt
    # Words that name an existing deadline are explained by matching its title.
    around = lowered(text.replace(task.words, " ") if task.words and task.action != "add" else text)
    if _HEDGE.search(around) or (task.action == "complete" and _NOT_YET.search(around)):
        return False
    if task.action != "add":
        return not task.new_title or is_name(task.new_title, errand=True) or f"{task.new_title}」" in text
    asked = bool(cues.ADD.search(text) or cues.REMIND.search(text))
    if not task.when:
        return is_name(task.words, asked)
    # "Until Sunday" is also said of a sale or a holiday.
    until = _UNTIL.search(around) and not (cues.DEADLINE.search(text) or cues.TASK_NOUN.search(text))
    due = task.when.role == "deadline" and not until
    habit = task.when.repeat is not None and task.when.repeat.unit == "day" and not task.when.time  # 毎日宿題がある
    errand = asked or (due and not task.words.isascii())
    whole = task.words in text or (errand and "を" in task.words)
    evident = asked or due or (cues.ends_with_a_task(task.words) and not task.when.today and not habit)
    return bool(task.words) and whole and evident and is_name(task.words, errand)


def needs_no_model(text: str, tasks: Sequence[Task], items: Sequence[Item], focus: Sequence[str]) -> bool:
    """An explained message that is short, and that the conversation could not make mean anything else."""

    def stands_alone(task: Task) -> bool:
        if task.action == "add":
            dated = task.when is not None and task.when.problem not in ("past", "vague")
            return dated and not targets.namesakes(task, items) and not cues.THAT.search(task.words)
        if task.action == "undo" or task.numbers:
            return True
        if task.action == "list":
            general = targets.is_general(task.words) and not cues.THAT.search(task.words)
            return (general and bool(task.when or cues.names_the_list(text))) or bool(targets.named(task.words, items))
        complete = task.action != "update" or bool(task.when or task.shift or task.new_title)
        meant = (
            [i for i in items if i.id in focus] if targets.only_points(task.words) else targets.named(task.words, items)
        )
        pointed = len({*map(occurrences.series_of, meant)}) == 1 and (len(meant) == 1 or bool(meant[0].repeat))
        return complete and pointed

    return len(text.encode()) <= _SHORT_BYTES and all(map(stands_alone, tasks))
