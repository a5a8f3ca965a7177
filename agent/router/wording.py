"""What the form of a message shows, whatever its topic: a bare answer, a clause that declines."""

import re

from ..text.answers import Answer as Answer
from ..text.answers import read_answer as read_answer
from ..text.folding import normal_width

_SOFTENER = re.compile(
    r"(?:の(?:ほう|方))?(?:がいい|で|に|を)?(?:お願い(?:します)?|して(?:ください)?|します)?(?:です|だ)?(?:よ|ね|かな)?$|[吧啊呀的]$"
    r"|^(?:i mean(?:t)?|it'?s|it is|that'?s|maybe|probably|我是?说的?是?|就?是)\s*|\s{0,9}please$"
)
_SENTENCE = re.compile(
    r"(?:[うくすつるただてでいん]|っけ|ください|です?か|ますか|は|とは|どう|何|なに|誰|どこ|いつ)$|教え"
    r"|(?:[をが]|までに|[^ぁ-ゖ]は|.是).|\bdue\b"
    r"|[我你吗呢了]|什么|怎么|多少|[哪谁]|播放|推荐|[查搜帮请来]|介绍|比较|对比|提醒|删除"
    r"|\b(?:i|i'm|me|my|you|we|is|are|was|what'?s?|who|how|why|where|when|which"
    r"|play|tell|show|list|add|find|look|search|compare|remind|recommend|delete|define)\b"
)
_DECLINES = re.compile(
    r"なくて(?:も)?(?:いい|大丈夫|結構)|(?<!忘れ)ないで(?:ください|ね|よ)?$"
    r"|(?:は|なら|とか)(?:もう)?(?:いい|いらない|要らない|結構)(?:から|ので|です|よ|や)?$"
    r"|(?:じゃ|では)なくて?$|^(?:先|我)?(?:别|不用|不要|不必|不想)(?!忘|让我忘|的|人)"
    r"|^(?:please )?(?:(?:don'?t|do not)(?! forget| let me)|no need|no more|enough|forget (?:about )?the"
    r"|never mind|i don'?t (?:want|need))\b"
)
_CLAUSE = re.compile(r"(?<=[,、。!?;])|(?<=\. )|(?<=いいから)|(?<=じゃなくて)")


def is_bare(text: str) -> bool:
    """A name, a date, a number or a choice, as opposed to a sentence that says or asks something of its own."""
    core = _SOFTENER.sub("", text).removesuffix("まで").strip()
    length = len(re.sub(r"[!-~]+", "xxx", core).replace(" ", ""))
    return 0 < length <= 24 and not _SENTENCE.search(re.sub("あした|あさって|きょう|しあさって", "日", core))


def without_declined(text: str) -> str:
    """Drop clauses such as "no songs," when others remain: they name exactly the skill that is not wanted."""
    clauses = [clause for clause in _CLAUSE.split(normal_width(text)) if re.search(r"\w", clause)]
    kept = [clause for clause in clauses if not _DECLINES.search(clause.casefold().strip(" ,、。.!?;"))]
    return "".join(kept) if 0 < len(kept) < len(clauses) else text
