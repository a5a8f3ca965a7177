"""What the form of a message shows, whatever its topic: a yes, a no, a bare answer, a clause that declines."""

import re
import unicodedata
from dataclasses import dataclass
from typing import Literal

_BREAK = r"[\s,.!?、。…~〜;:]"
_YES = (
    r"うん+|はー?い|ええ|そう(?:です|だ|して|します|しよう)?|いい(?:よ|ね|ですね|ですよ|かも)"
    r"|ぜひ|是非|もちろん|よろしく"
    r"|(?:お願い|おねがい)(?:します|いたします|しようかな)?|頼む|たのむ"
    r"|オッケー|おけ|了解|わかった|わかりました|どうぞ"
    r"|(?:聴|聞|き)(?:きたい|いてみたい|いてみる|かせて)(?:です)?|やって(?:みる|みたい)?|やろう|やります"
    r"|それで(?:いい|大丈夫)?(?:です)?"
    r"|好+的?|嗯+|行|可以|要|是的?|对+的?|當然|当然(?:可以)?|来|想听|没问题|麻烦你?了|拜托了?|请|听听看?|试试"
    r"|y|ye[sapah]+|yup|sure(?: thing)?|ok(?:ay|ey)?|alright|all right|please(?: do)?"
    r"|of course|why not|go (?:ahead|on|for it)"
    r"|sounds (?:good|great|nice)|(?:that|it)(?:'d| would) be (?:great|nice|good|lovely)"
    r"|i'?d (?:love|like) (?:that|to|one|it)"
    r"|absolutely|definitely|do it|let'?s (?:do it|go|hear it)|(?:that's )?(?:right|correct)|👍|🙆"
)
_NO = (
    r"ううん|いいえ|いえ|いや|(?:今は|今日は|もう|やっぱり?|別に)(?:いい|大丈夫|結構)(?:です|や|よ|かな)?"
    r"|いい(?:です|や)(?![ねよ])"
    r"|(?:今は)?(?:大丈夫|だいじょうぶ|結構|けっこう|(?:い|要)らない|(?:い|要)りません)(?:です|だ)?|違う|違います|ちがう"
    r"|(?:やっぱり?)?やめ(?:て|る|ます|とく|ておく|ておきます|ときます)|遠慮(?:します|しておきます|しとく)"
    r"|また今度|あとで|後で"
    r"|キャンセル|(?:なん|何)でもない|どれでもない"
    r"|(?:先|暂时|现在|还是)?(?:不|不用|不要|不必|不需要|不想听?)了?|不是|不对|都不是|(?:还是)?算了|免了|没事了?|下次|改天|取消"
    r"|n|no+|nope|nah|not (?:now|right now|really|today|at the moment)|never ?mind|maybe (?:later|next time)|later"
    r"|forget (?:it|that)"
    r"|cancel(?: that| it)?|i'?m (?:good|fine|ok(?:ay)?)|no need|i'?d rather not"
    r"|(?:i'll )?pass|neither|none(?: of (?:them|those))?|👎"
)
_FILLER = (
    r"じゃあ?|では|あ+|えっと|うーん|まあ|ありがとう?(?:ございます)?|どうも|那就?|哦|呃|谢谢你?|谢了"
    r"|well|oh|u+m+|h+m+|actually|thanks|thank you|but thanks|though"
)
# A word counts only if it stands alone: 好 is a yes, 好累 is not.
_OPENING = re.compile(
    rf"{_BREAK}*(?P<word>(?:(?P<no>{_NO})|(?P<yes>{_YES})|{_FILLER})[ーっよねな啊呀吧啦哒滴]*)(?P=word){{0,2}}"
    rf"(?=$|[,.!?、。…~〜;:]|\s*[^\w\s']|\s+[^\x00-\x7f]|\s+(?:{_YES}|{_NO}|{_FILLER})\b|お願い|ください|谢)"
    rf"|{_BREAK}*(?:(?P<plain_yes>yes|yeah|sure|ok(?:ay)?)\b|(?P<plain_no>nope|nah)\b|じゃあ)"
)

_SOFTENER = re.compile(
    r"(?:の(?:ほう|方))?(?:がいい|で|に|を)?(?:お願い(?:します)?|して(?:ください)?|します)?(?:です|だ)?(?:よ|ね|かな)?$|[吧啊呀的]$"
    r"|^(?:i mean(?:t)?|it'?s|it is|that'?s|maybe|probably|我是?说的?是?|就?是)\s*|\s*please$"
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


@dataclass(frozen=True)
class Answer:
    stance: Literal["yes", "no"] | None
    rest: str
    """What follows the yes or no."""


def read_answer(text: str) -> Answer:
    """The first yes or no that a message opens with."""
    rest = unicodedata.normalize("NFKC", text).casefold().replace("’", "'").strip()
    stance: Literal["yes", "no"] | None = None
    for _ in range(8):
        if not (match := _OPENING.match(rest)):
            break
        if match["no"] or match["plain_no"]:
            stance = "no" if stance is None or not rest[match.end() :].strip(" .!。") else stance  # "ok, never mind"
        elif match["yes"] or match["plain_yes"]:
            stance = stance or "yes"
        rest = rest[match.end() :]
    return Answer(stance, re.sub(r"^\W+|\W+$", "", rest))


def is_bare(text: str) -> bool:
    """A name, a date, a number or a choice, as opposed to a sentence that says or asks something of its own."""
    core = _SOFTENER.sub("", text).removesuffix("まで").strip()
    length = len(re.sub(r"[!-~]+", "xxx", core).replace(" ", ""))
    return 0 < length <= 24 and not _SENTENCE.search(re.sub("あした|あさって|きょう|しあさって", "日", core))


def without_declined(text: str) -> str:
    """Drop clauses such as "no songs," when others remain: they name exactly the skill that is not wanted."""
    clauses = [clause for clause in _CLAUSE.split(unicodedata.normalize("NFKC", text)) if re.search(r"\w", clause)]
    kept = [clause for clause in clauses if not _DECLINES.search(clause.casefold().strip(" ,、。.!?;"))]
    return "".join(kept) if 0 < len(kept) < len(clauses) else text
