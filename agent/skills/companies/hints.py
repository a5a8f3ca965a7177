"""What a message and the conversation so far say about the two company skills, before routing."""

import asyncio
import re
from typing import Any
from weakref import WeakKeyDictionary

from ...skill import Hint
from ...text.folding import lowered
from ...text.questions import is_question
from ...turn import Turn
from .names import ADDS, COMPARISON, LEAVES_OUT, RATING, answers_question, discussed, states_figures, topics

_EMPLOYER = re.compile(
    "年収|初任給|給料|給与|待遇|残業|有給|有休|福利厚生|評判|口コミ|将来性|離職率|勤続|社風|働き[やに方がた]"
    "|働くの|働くな|職場|就職"
    "|転職|内定|入社|志望|新卒|インターン|ホワイト|ブラック[企な?か]|どんな(?:会社|企業)|いい会社|企業研究"
    "|会社(?:って|として|情報|概要)"
    "|工资|薪|待遇|加班|福利|前景|口碑|氛围|校招|实习|入职|跳槽|值得[去进]|这家公司|公司怎么样|年收"
    "|工作(?:环境|强度|起来|怎么样)"
    r"|\b(?:salar(?:y|ies)|overtime|benefits|employers?|work-life|work culture|workplace|intern(?:ship)?s?|new grads?"
    r"|(?:place|company|like|good) to work|work(?:ing)? (?:at|for)|apply(?:ing)? (?:to|at)|first job"
    r"|job offers?|turnover"
    r"|(?:the|its|their|average|starting) pay|pays? (?:well|more|better|less)|does \w+ pay|better off at"
    r"|tenure)\b|offer"
)
_COMPANY = re.compile(r"社|企業|公司|企业|两家|哪家|工作|仕事|\b(?:compan|firms?\b|jobs?\b|career|engineers?\b)")
_MEETING = re.compile(
    r"面接|面談|説明会|選考|ob訪問|受け[るまて]|面试|宣讲会|说明会|\b(?:interview|briefing|info(?:rmation)? session)"
)
_ABOUT = re.compile(
    r"について|ってどう|はどう|どう思|評価|教えて|知りたい|怎么样|如何|咋样|评价|介绍|了解"
    r"|\b(?:tell me about|what about|how about"
    r"|rate|rating|thoughts|how is|how's|what do you think|info on)\b"
)
_COMPARING = re.compile(
    "どっち|どちら|比較|比べ|くらべ|違い|迷[っういえ]|ほうが|方が|一番|決められ|哪个|哪家|哪边|比较|对比|比比"
    "|比一|相比|区别|差别|还是|选哪"
    r"|(?<![a-z])(?:vs|pk|versus|compar\w+|which|better|differen\w+|between|side by side|stack up|or)(?![a-z])"
)
_PLAIN_COMPARING = re.compile(r"比較|比べ|くらべ|比较|对比|比比|(?<![a-z])(?:vs|pk|versus|compar\w+)(?![a-z])")
# The whole message, once these are taken out, is a request to compare what was just discussed.
_JUST_COMPARE = re.compile(
    r"じゃあ?|それで|結局|では|この|その|さっきの|[2-6二三四]\s?[社つ家]|両方|両社|全部|どっち|どちら|どれ|どこ"
    r"|一番|比較|比べ|くらべ|違い"
    r"|おすすめ|オススメ|お勧め|いい|良い|よい|と思[ういま]+す?|して|ください|みて|です|ます|かな|ほう|方|会社"
    r"|企業|表|グラフ|高い|少ない|多い"
    r"|[がはをのでにかてねよ]|那么?|所以|这|它们|他们|两[家个]|三[家个]|公司|哪[个家边]|比较|对比|比比|一下|更"
    r"|好|帮我|你觉得|推荐|选|[呢啊吧请高少]"
    r"|\b(?:so|ok|now|then|please|can|could|you|compare|them|these|those|the|two|three|both|all|of|which|one|is"
    r"|better|best"
    r"|should|i|choose|pick|companies|company|would|recommend|what's|difference|between|side|by|has|more|less"
    r"|pays?)\b|\W"
)
_ELSEWHERE = re.compile(
    "練習|模擬|ロールプレ|面接官|締め?切|〆切|期限|提出|までに|登録|リマインド|覚えて|忘れ|課題|宿題|レポート"
    "|曲|音楽|(?:ネット|ウェブ)で|検索|ニュース|株価"
    "|练习|模拟|面试官|截止|ddl|提醒|记一下|别忘|作业|首歌|搜索|新闻|股价"
    r"|\b(?:practi[cs]e|mock|rehearse|role-?play|interview me|deadlines?|due|remind|forget|homework|songs?"
    r"|search the web|news|(?:stock|share) price)\b"
)
_PRODUCT = re.compile(
    r"買|カメラ|スマホ|ゲーム|イヤホン|テレビ[がをは]|美味|おいし|の車|买|手机|相机|游戏|好吃|好喝|的车"
    r"|\b(?:buy|bought|phones?|cameras?|laptops?|headphones|games?|cars?|tastes?|coffee|watch)\b"
)
_WANTS_TO_KNOW = re.compile("[はもか]$|どう|教えて|知りたい|ど[のれ]くらい|いくら|呢|怎么样|如何|^(?:and|do)")
_MYSELF = re.compile(r"私|僕|俺|バイト|今日|昨日|今天|昨天|打工|我[的在们]|\b(?:my|today|yesterday|part-time)\b")
_CORRECTING = re.compile(r"のこと(?:です|だよ)?$|じゃなくて|ではなく|我是说|我说的是|\bi meant?\b")
_CHAT = re.compile(r"[ぁ-ゖー\W]*|(?:hi|hello|hey|thanks?|thank you|yes|no|ok(?:ay)?|你好|谢谢|好的?|嗯+)\W*")

_BOTH = "both"
_searches: WeakKeyDictionary[Turn, "asyncio.Task[Any]"] = WeakKeyDictionary()


async def _mentions(turn: Turn) -> list[dict[str, Any]]:
    """One search a turn serves both skills."""
    if turn not in _searches:
        _searches[turn] = asyncio.ensure_future(turn.call("find_companies", text=turn.text[:1500], guess=True))
    return list((await asyncio.shield(_searches[turn]))["mentions"])  # one hint's timeout must not cancel the other


async def weigh(turn: Turn, intent: str) -> Hint | None:
    found = await _evidence(turn)
    return found[1] if found and found[0] in (intent, _BOTH) else None


async def _evidence(turn: Turn) -> tuple[str, Hint] | None:
    text = lowered(turn.text[:1500])
    asked = turn.awaited if turn.awaited in (RATING, COMPARISON) else None
    if asked and answers_question(turn):
        return asked, Hint(1, "It answers the question about which company.")
    if _ELSEWHERE.search(text):
        return None if _EMPLOYER.search(text) else (_BOTH, Hint(-0.3, "It asks for something else."))
    known, just_now = discussed(turn), turn.state.get("intent") in (RATING, COMPARISON)
    employer, meeting, comparing = _EMPLOYER.search(text), _MEETING.search(text), _COMPARING.search(text)
    if comparing and len(known) >= 2 and not _JUST_COMPARE.sub("", _EMPLOYER.sub("", text)):
        return COMPARISON, Hint(1 if just_now else 0.45, "It asks to compare, and companies have been discussed.")
    stating, topic = states_figures(text), topics(text)
    short = len(text) <= 24 and not _CHAT.fullmatch(text) and (just_now or not re.search("[ぁ-ゖ]{3}", text))
    if not (employer or meeting or comparing or stating or topic or short or _ABOUT.search(text)):
        return None

    mentions = await _mentions(turn)
    working = bool(employer or meeting or stating)
    # A doubtful name counts when a list holds it and the message is about work, or when it is a ticker.
    named = [
        m
        for m in mentions
        if m["sure"] or ((m["known"] or m["related"]) and (working or just_now or m["text"][:3].isdecimal()))
    ]
    about_work = working or asked or _COMPANY.search(text)
    if _PRODUCT.search(text) and not about_work:
        return _BOTH, Hint(-0.3, "It is about products, not about working there.")
    if comparing and not (about_work or topic or named or just_now) and not any(m["text"].isascii() for m in mentions):
        return _BOTH, Hint(-0.5, "What it compares are not employers.")
    if (
        named
        and turn.state.get("intent") == COMPARISON
        and not meeting
        and (ADDS.search(text) or LEAVES_OUT.search(text))
    ):
        return COMPARISON, Hint(0.9, "It changes which employers are compared.")
    if named and len(mentions) >= 2 and (comparing or employer or stating):
        sure = len(named) >= 2 and (stating or (comparing and (working or just_now or _PLAIN_COMPARING.search(text))))
        return COMPARISON, Hint(1 if sure else 0.6, "It sets employers side by side.")
    if named and known and _PLAIN_COMPARING.search(text):
        return COMPARISON, Hint(0.9, "It compares an employer with those discussed.")
    if named:
        return _about_one(text, named[0], just_now)
    if just_now and known and (topic or employer) and len(text) <= 40 and not _MYSELF.search(text):
        if stating or _asks(text):
            several = turn.state.get("intent") == COMPARISON and not stating and not mentions
            return COMPARISON if several else RATING, Hint(0.9, "It follows up on the company just discussed.")
    elif mentions and stating and not _MYSELF.search(text):
        return RATING, Hint(0.5, "It states an employer's figures.")
    return None


def _asks(text: str) -> bool:
    return is_question(text, loosely=True) or bool(_WANTS_TO_KNOW.search(text))


def _about_one(text: str, mention: dict[str, Any], just_now: bool) -> tuple[str, Hint] | None:
    name = mention["text"]
    rest = text.replace(lowered(name), "").strip(" ?。.!")
    if states_figures(text):
        return RATING, Hint(1, f"It states figures of {name}.")
    if _EMPLOYER.search(rest) or (topics(rest) and _asks(text)):
        asking = mention["sure"] and _asks(text)
        return RATING, Hint(0.9 if asking else 0.55, f"It is about working at {name}.")
    if _MEETING.search(rest):
        return RATING, Hint(0.65, f"An interview or briefing at {name} is coming.")
    if just_now and _CORRECTING.search(rest):
        return RATING, Hint(0.9, f"It says that {name} was meant.")
    if not re.sub(
        r"じゃあ?|[のはをもか]|って|です|ください|して|那|呢|一下|\b(?:and|please)\b|\W", "", _ABOUT.sub("", rest)
    ):
        return RATING, Hint(0.9 if just_now else 0.6, f"It asks about {name}.")
    return None
