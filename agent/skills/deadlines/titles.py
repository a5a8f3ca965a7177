"""Takes the asking out of a request and leaves the name of the task: 来週までにレポートを出さなきゃ → レポート."""

import re

from ...text.brackets import CLOSING, OPENING
from ...text.conjunctions import is_conjunction
from . import cues
from .cues import DATE

MAX_TITLE = 120
_FLAGS = re.IGNORECASE | re.ASCII
_QUOTED = re.compile(r"「([^「」]+)」|『([^『』]+)』|“([^“”]+)”|\"([^\"]+)\"|《([^《》]+)》")
_DEADLINE = (
    r"(?:提出)?(?:締め?切り?|〆切?|しめきり|期限|期日)日?|提出日"
    r"|截止(?:日期|时间|日)?|(?<![a-z])(?:ddl|deadline|due date)(?![a-z])"
)
_DATED = (
    rf"(?>(?:(?:[の的]|'s )?\s{{0,3}}+(?:{_DEADLINE})[\s:：はがを是在为到]{{0,6}}+|[在于到是]|最[晚迟]"
    r"|\b(?:is|are|was|will be|that's|which is|it's|due|by|on|at|before"
    r"|until|till|for|to|from|the|no later than|around|now)\b[\s:]{0,6}+){0,8})"
    rf"{DATE}"
    r"(?:\s{0,3}(?:まで|迄|中(?![間国级文])|ごろ|頃|くらい|[之以]?前"
    rf"|为止|左右|必着|{_DEADLINE}|到期|'s\b|at the latest|sharp)"
    r"|(?!です|でし|でも)[にはがでのもへを](?![ぁ-ん]{3})|(?<=まで)に|から|的)*"
)
_AROUND_DATE = re.compile(rf"[{re.escape(OPENING)}]{_DATED}[{re.escape(CLOSING)}]|{_DATED}", _FLAGS)
_LIST = rf"(?:私の|僕の|我的|\b(?:my|the) )?\s?(?:{cues.LIST_NAME.pattern})"
_LEADING = re.compile(
    r"^(?::(?!\w+:)|[\s,、，。.：;；・•\-–—!！?？]|\*\s|\d{1,2}[.)）](?!\d)\s*|[①-⑳]"
    r"|(?:私|わたし|僕|俺)[はがの]|あと(?=[、\sァ-鿿])|それから|それと|そして|えーと|ええと|えっと|あのー?|実は|忘れずに|やっぱり?|もう(?![一す])|やっと|さっき(?!の)"
    r"|[はがをにのとで](?![ぁ-ん])|"
    + _LIST
    + r"(?:に|から|[里中]的?)|[在从]"
    + _LIST
    + "[上里中]?|タスクに|先生が(?=.*(?:課題|レポート|宿題|文))|老师说"
    r"|请|麻烦你?|帮我(?:安排)?|给我(?=[设加记])|提醒(?:一下)?我?|通知我|别让我忘[了记]|设一?个|记得|记一下|记下|别忘[了记]|不要忘[了记]|添加|新增|新建|加上|加一?[个条]|(?:设置|创建)(?:一?[个条]给?)?"
    r"|我们?(?:的|还|已经)?(?![国校])|还有(?:一?[个篇份场门])?|另外|然后|需要|必须|应该|[要得把将](?![求点分来])|有一?[个篇份场门次]|有(?![机关限效])|已经|刚刚?(?![才刚的])|终于"
    r"|(?:提交|上交|交(?![通流换互易响际]|.?[租费款])|完成|写完|做完)(?=[^了])(?:一?[个篇份])?|一[个篇份]"
    r"|(?:please|pls|hey|hi|ok|okay|oh|so|also|and|then|but|actually|just|finally|already|(?:can|could|would|will) you"
    r"|(?:(?:remind|alert|notify|ping) me|be reminded)(?: (?:to|about|of|that))?|make sure(?: that)?"
    r"|make(?= an? (?:new )?rem)|(?:don'?t|do not) (?:let me )?forget(?: (?:to|about|that))?|remember(?: (?:to|that))?"
    r"|(?:i|we)(?:'ve|'ll|'m|'d)?(?= )(?: (?:have|need|got|want|like|must|should"
    r"|will|am|also|still|gotta))*(?: to)?|(?:need|have|got) to|gotta|must"
    r"|there(?:'s| is| are)|add|put|set(?: up)?(?= an? )"
    r"|create(?= an? (?:rem|dead|task))|note(?: that| down|:)|schedule(?= )"
    r"|(?:new )?(?:reminder|deadline|due date|task|to-?do)(?: (?:to|for|about|of|that)\b|:|$)"
    r"|submit|(?:hand|turn) in|finish|complete(?= )|my|the|an?(?= )|our|is|to|about|with)(?![\w'&-]))",
    _FLAGS,
)
_MUST = r"(?:なきゃ|なくちゃ|ないと|なければ|なくては|ねば)(?:いけない|いけません|ならない|なりません|だめ)?"
_TRAILING = re.compile(
    r"(?:[\s,、，。.：;；・\-–—!！?？~〜]|[(（]\s*[)）]"
    r"|ください|下さい|お願い(?:します)?|おねがい|よろしく|ほしい|くれる|くれますか?|もらえ(?:る|ますか)|です|でした|だった|んだ|(?<![ぁ-ん])[だよね]|けど|だって|らしい"
    r"|(?<=[ただすてる])[よねのんか]|から|ので|って(?:言ってた|言われた)?(?<![払作送持取買行]って)"
    r"|(?:リマインド|メモ|通知|追加|セット|設定|記録)(?:して|する|したい|しておいて|しといて)|リマインド|追加|登録(?:して|しておいて|しといて|したい)"
    r"|(?:入れ|覚え|思い出させ|知らせ|教え)(?:て|ておいて|といて|たい)|忘れないよう(?:に(?:したい|して|する)?)?|忘れずに|ように?|(?<=[るすうくむ])こと|必要"
    r"|の?リマインダー(?:を作(?:って|る|成(?:して)?))?|の予定|加えて|"
    + _LIST
    + r"(?:に(?:登録)?|から)|从"
    + _LIST
    + "[里中上]?"
    rf"|(?:を|(?<=.)(?<!の)|^(?=提出.))提出(?:する|します|しな[いく]|し{_MUST}|予定)?|(?:を|^)(?:出|だ)(?:す|します|さ{_MUST})"
    rf"|(?:を|^)(?:やる|やります|やら{_MUST}|終わらせる|終える|仕上げる|する|します|し{_MUST})|(?<![ぁ-ん])(?:出す|出さ{_MUST})"
    r"|(?:ある|あります|あって|あり)|(?<![ぁ-ん])[はがをにでのとも]|(?<=[ぁ-ん])[をは]|(?<=[いみりきしれ])[がの]|(?<=[みき])も"
    rf"|{_DEADLINE}|(?:加到|加入|添加到|放到|记到|写进).{{0,8}}|的?提醒(?:事项|一下)?我?|记得|帮我记(?:一下|下|着|住)|记一下|[别別]忘|不要忘|设置|谢谢|就?[要得该]?(?:提交|上交|(?<![外社成])交|完成|写完|做完|到期)|[了啦吧呢啊哦呀的是在要]"
    r"|(?<![\w'-])(?:please|pls|thanks|thank you|is|are|due|by|on|at|and|for|to|too|as well|remind me"
    r"|note (?:it|that) down|coming up|closes|(?:has|needs) to be in|needs to be (?:done|submitted)"
    r"|(?:must|has to) be (?:done|submitted)|(?:to|on|onto|in|from|off(?: of)?) (?:"
    + _LIST
    + "|(?:my|the) (?:deadlines|tasks|assignments))))$",
    _FLAGS,
)
_CHATTER = re.compile(
    r"^(?:やば|まず|あ[っー]?|ねえ|すみません|ごめん|こんにち|おはよう|ありがと|そう|うん|はい|いや|糟|完蛋|天[哪啊]|你好|对了|哎|啊|嗯|好|救命"
    r"|(?:ugh|omg|oh no|oops|wait|sorry|hello|btw|by the way|yes|no|well|help|damn|yay))[ぁ-ん糕呀]{0,5}$"
    r"|(?:疲れた|すぎる?|どうしよう|やばい|大変|つらい|忙しい|めんどくさい|無理|好[累烦难多]|怎么办|死|stressed|tired|busy)$",
    _FLAGS,
)
_PLAIN_FORM = dict(zip("わかがさたなばまら", "うくぐすつぬぶむる", strict=True))
_EXCLAMATION = re.compile(r"\W*(?:完了|糟了|对了)\W*")
_HAN = re.compile("[㐀-鿿]{2}")
_EDGE = 400
_LONGEST_ENDING = 48


def _strip(text: str) -> str:
    if len(text) > _EDGE:  # the patterns below are tried at every position
        text = text[:_EDGE]
    while True:
        shorter = _LEADING.sub("", text, count=1)
        if ending := _TRAILING.search(shorter, max(len(shorter) - _LONGEST_ENDING, 0)):
            shorter = shorter[: ending.start()]
        shorter = shorter if re.search(r":\w+:$", shorter) else shorter.removesuffix(":")  # but :smile: stays
        if shorter == text:
            return text
        text = shorter


def is_chatter(clause: str) -> bool:
    """今日は疲れた has a date, and is no task."""
    return bool(_CHATTER.search(_join(_AROUND_DATE.split(clause)))) and not cues.TASK_NOUN.search(clause)


def _plain_form(match: re.Match[str]) -> str:
    """返さなきゃ → 返す"""
    return "する" if match[1] == "し" else _PLAIN_FORM.get(match[1], match[1] + "る")


def _join(parts: list[str]) -> str:
    """The words on both sides of a date. 資料を and 作る need their particle; Chinese needs no space."""
    text = joint = ""
    for part in parts:
        if words := _strip(part):
            chinese = _HAN.fullmatch(text[-1:] + words[0]) and not re.search("[ぁ-ヺ]", text + words)
            text += ("" if chinese or not text else joint) + words
            joint = "を" if part.endswith("を") else " "
    return " ".join(text.split())


def clean(words: str) -> str:
    """The task's name, or nothing if the words only ask."""
    quoted = [match for match in _QUOTED.finditer(words) if not re.search(DATE, match[0])]
    if len(quoted) == 1 and not _clean(words.replace(quoted[0][0], " ")):
        return next(group for group in quoted[0].groups() if group).strip()[:MAX_TITLE]
    title = _clean(words)
    return title if len(title) <= MAX_TITLE else title[: MAX_TITLE - 1] + "…"


def _clean(words: str) -> str:
    clauses = []
    for clause in re.split(r"(?<=[、，])|(?<=,)(?!\d)", words):
        text = re.sub(f"(.){_MUST}$", _plain_form, _join(_AROUND_DATE.split(clause)))
        if (
            text
            and text.lower() not in {"it", "this", "that"}
            and not is_conjunction(text)
            and not is_chatter(clause)
            and not _EXCLAMATION.fullmatch(clause)
        ):
            clauses.append(text)
    clauses = [clause for clause in clauses if clause != "提出"] or clauses
    return (", " if words.isascii() or "," in words else "、").join(clauses)
