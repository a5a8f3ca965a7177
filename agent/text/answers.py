"""Yes and no, in Japanese, Chinese and English."""

import re
from dataclasses import dataclass
from functools import cache
from typing import Literal

from .folding import lowered

Asked = Literal["offer", "check"]
"""What was asked. 大丈夫です turns down an offer ("A song?") and agrees to a check ("Delete this one?")."""

_BREAK = r"[\s,.!?、。…~〜;:]"
_YES = (
    r"うん{1,40}|はー?い|ええ|そう(?:です|だ|して|します|しよう)?|いい(?:よ|ね|ですね|ですよ|かも)"
    r"|ぜひ|是非|もちろん|よろしく"
    r"|(?:お願い|おねがい)(?:します|いたします|しようかな)?|頼む|たのむ"
    r"|オッケー|おけ|了解|わかった|わかりました|どうぞ|それで(?:いい|大丈夫)(?:です)?"
    r"|好{1,40}的?|嗯{1,40}|行|可以|要|是的?|对{1,40}的?|當然|当然(?:可以)?|没问题|麻烦你?了|拜托了?|确[认定]|没错"
    r"|y|ye[sapah]+|yup|sure(?: thing)?|ok(?:ay|ey)?|alright|all right|please(?: do)?"
    r"|of course|go (?:ahead|for it)|sounds (?:good|great|nice)"
    r"|absolutely|definitely|do it|let'?s do it|(?:that's )?(?:right|correct)|👍|🙆"
)
_TAKES_OFFER = (
    r"(?:聴|聞|き)(?:きたい|いてみたい|いてみる|かせて)(?:です)?|やって(?:みる|みたい)?|やろう|やります|それで(?:です)?"
    r"|来|想听|请|听听看?|试试"
    r"|why not|go on|(?:that|it)(?:'d| would) be (?:great|nice|good|lovely)"
    r"|i'?d (?:love|like) (?:that|to|one|it)|let'?s (?:go|hear it)"
)
_FINE = r"いいです(?![ねよ])|(?:大丈夫|だいじょうぶ)(?:です|だ)?"
_NOT_NOW = r"(?:今は|いまは|今日は|もう|やっぱり?|別に)"
_NO = (
    r"(?:ううん|いいえ|いえ|いや)(?:[、, ]?いい(?:です|や)?)?"
    rf"|{_NOT_NOW}(?:いい|大丈夫|だいじょうぶ)(?:です|だ|や|よ|かな)?|いいや(?![ねよ])"
    rf"|{_NOT_NOW}?(?:(?:結構|けっこう|[い要]らない|[い要]りません)(?:です|だ|や|かな)?"
    r"|やめ(?:て|る|ます|とく|ておく|ておきます|ときます)|遠慮(?:します|しておきます|しとく))"
    r"|(?:違う|ちがう|キャンセル)(?:です)?|違います|また今度|あとで|後で|(?:なん|何)でもない|どれでもない"
    r"|(?:先|暂时|现在|还是)?(?:不|不用|不要|不必|不需要|不想?听|不想)了?|不是|不对|都不是|(?:还是)?算了|免了|没事了?|下次|改天|取消"
    r"|n|no+|nope|nah|not (?:now|right now|really|today|at the moment)|never ?mind|maybe (?:later|next time)|later"
    r"|forget (?:it|that)"
    r"|cancel(?: that| it)?|i'?m (?:good|fine|ok(?:ay)?)|no need|i'?d rather not"
    r"|(?:i'll )?pass|neither|none(?: of (?:them|those))?|👎"
)
_FILLER = (
    r"じゃあ?|では|あ{1,40}|えっと|うーん|まあ|ありがとう?(?:ございます)?|どうも|那就?|哦|呃|谢谢你?|谢了"
    r"|well|oh|u+m+|h+m+|actually|thanks|thank you|but thanks|though"
)
# After a check these may run on into what is agreed to: はい消して, 确认删除.
_RUNS_ON = (
    r"(?:はい|うん|いいよ|お願い|おねがい|オッケー|[是好对行](?:的|(?=就?[删改]))|嗯|可以|确[认定]|没错)"
    r"(?!.{0,10}[吗么?])"
)


@cache
def _opening(asked: Asked) -> re.Pattern[str]:
    """A word counts only if it stands alone: 好 is a yes, 好累 is not. Speech runs noes together: いえ結構です."""
    yes, no = (f"{_YES}|{_TAKES_OFFER}", f"{_NO}|{_FINE}") if asked == "offer" else (f"{_YES}|{_FINE}", _NO)
    no = f"(?:でも ?|but )?(?:{no})"
    runs_on = f"|{_RUNS_ON}" if asked == "check" else ""
    return re.compile(
        rf"{_BREAK}*(?P<word>(?:(?P<no>{no}(?:(?![ -~])(?:{no}|{_FINE})){{0,2}})|(?P<yes>{yes})|{_FILLER})"
        r"[ーっよねな啊呀吧啦哒滴]{0,99})(?P=word){0,2}"
        rf"(?=$|[,.!?、。…~〜;:]|\s*[^\w\s']|\s+[^\x00-\x7f]|\s+(?:{yes}|{no}|{_FILLER})\b|お願い|ください|ありがと|谢)"
        rf"|{_BREAK}*(?:(?P<plain_yes>(?:yes|yeah|yep|sure|ok(?:ay)?)\b{runs_on})|(?P<plain_no>nope|nah)\b|じゃあ)"
    )


@dataclass(frozen=True)
class Answer:
    stance: Literal["yes", "no"] | None
    rest: str
    """What follows the yes or no."""


def read_answer(text: str, asked: Asked = "offer") -> Answer:
    """The first yes or no that a message opens with."""
    rest = lowered(text)
    stance: Literal["yes", "no"] | None = None
    for _ in range(8):
        if not (match := _opening(asked).match(rest)):
            break
        if match["no"] or match["plain_no"]:
            stance = "no" if stance is None or not rest[match.end() :].strip(" .!。") else stance  # "ok, never mind"
        elif match["yes"] or match["plain_yes"]:
            stance = stance or "yes"
        rest = rest[match.end() :]
    words = re.search(r"\w(?:.*\w)?", rest, re.DOTALL)
    return Answer(stance, words[0] if words else "")


def is_yes(text: str, asked: Asked = "offer") -> bool:
    """A yes and nothing more."""
    return read_answer(text, asked) == Answer("yes", "")


def is_no(text: str, asked: Asked = "offer") -> bool:
    """A no and nothing more: "no, something upbeat" is a request."""
    return read_answer(text, asked) == Answer("no", "")
