"""Japanese and Chinese, which write numbers, months, days and hours alike."""

import re

from agent.text.numbers import HAN_NUMERALS, number

from .numeric import MERIDIEM, with_half
from .pieces import LAST, Part, Rule, Shift, Slots, either, full_year

_NUMBER = rf"(?:\d{{1,4}}|[{HAN_NUMERALS}]{{1,7}})"
# Where a number may begin: not inside another, but 周五三点 is 周五 and 三点.
_START = (
    rf"(?:(?<![\d第])(?<!\d\.)(?=\d)|(?<![{HAN_NUMERALS}第周期拜])(?!\d)"
    r"|(?<=[周期拜][一二三四五六])|(?<=[周期拜])(?=[七八九十]))"
)
N = rf"{_START}({_NUMBER}) ?"
_CHINESE = re.compile("[交截业报论试记请们这个为时间题]|完成|之前")

_DAYS = {
    0: "今日 本日 きょう 今天 今儿个? 当日 当天 [そこ]の日(?![程付時本記])",
    1: "明日 あした あす(?![かけ]) みょうにち 明天 明儿个? 听日 翌日 次の日 次日 第二天",
    2: "明後日 あさって 翌々日 [后後]天 [后後]日(?=[上下朝晏夜]|$) 明日の次の日",
    3: "明[々明]後日 しあさって 大[后後][天日]",
    -1: "昨日 きのう 昨天 [琴寻尋]日",
    -2: "一昨日 おととい 前天",
}
_DAY_PARTS: dict[str, tuple[int, Part]] = {
    "今夜|今[晩晚]上?|こんや|こんばん(?![はわ])|今宵": (0, "night"),
    "今朝早?|けさ|今早上?|今晨": (0, "morning"),
    "明[晩晚夜]上?|听晚": (1, "night"),
    "明朝(?![体的])|翌朝|明早上?|明晨|听朝早?": (1, "morning"),
    "昨[晩晚夜]上?|ゆうべ": (-1, "night"),
}
_PARTS: dict[Part, str] = {
    "dawn": "凌晨|未明|明け方",
    "morning": (
        "午前中?|ごぜん|早?朝(?![鮮鲜日食礼ご])(?:早|一番?|イチ)?|上午|早上|早晨|清晨|一早|上昼|早(?=[\\d六七八九十])"
    ),
    "noon": "お?昼(?![食ご飯])(?:休み|間)?|中午",
    "afternoon": "午後|ごご|夕方|下午|午后|傍晚|[下晏]昼",
    "night": "深夜|夜中|半夜|午夜|夜[里间裡晚間]?|晩|晚[上间]|晚(?=[\\d六七八九十])",
}
WEEK = "(?:[周週]|星期|礼拜)"
_WEEKS = {
    0: f"今週|こんしゅう|(?:[这本]一?[个個]?|[今呢][个個]?){WEEK}",
    1: f"来週|らいしゅう|翌週|次の?週|下一?[个個]?{WEEK}",
    -1: f"先週|前の週|上一?[个個]?{WEEK}",
}
_MONTHS = {
    0: "今月|こんげつ|当月|本月|[这今呢][个個]?月",
    1: "来月|らいげつ|翌月|次の?月(?!曜)|下一?[个個]?月",
    -1: "先月|上一?[个個]?月",
}
_YEARS = {0: "今年|本年|ことし", 1: "来年|明年|翌年", 2: "再来年|[后後]年", -1: "去年|昨年"}
JAPANESE_WEEKDAYS = "月火水木金土日"
_KANA_WEEKDAYS = ["げつ", "か", "すい", "もく", "きん", "ど", "にち"]
_CHINESE_WEEKDAY = r"([一二三四五六日天]|[1-7](?![\d点时時号日月:/]))"
_KANA = "いち に さん よん よ し ご ろく なな しち はち きゅう く じゅう"
_KANA_DIGITS = dict(zip(_KANA.split(), "一二三四四四五六七七八九九十", strict=True))
_KANA_DIGIT = either(_KANA_DIGITS.keys() - {"じゅう"})
_KANA_NUMBER = f"(?:(?:に|さん)?じゅう(?:{_KANA_DIGIT})?|{_KANA_DIGIT})"
_ERAS = {"令和": 2018, "平成": 1988, "昭和": 1925}
_UNITS = {
    "年": Shift(months=12),
    "[个個かヶケヵカ箇]月": Shift(months=1),
    "週間?|[个個]?(?:周|星期|礼拜)": Shift(days=7),
    "[个個]?(?:営業日|工作日)|日間?|天": Shift(days=1),
    "時間|[个個]?(?:小[时時]|钟头)|[个個]钟": Shift(minutes=60),
    "刻钟": Shift(minutes=15),
    "分[钟間]?": Shift(minutes=1),
}
_UNIT = "|".join(_UNITS)
_NAMED_YEAR = rf"[\d{HAN_NUMERALS}]{{4}} ?年|{_NUMBER} ?年(?:の? ?{_NUMBER}月|[生度级])"
_AMOUNT = rf"(?!{_NAMED_YEAR})(?:\d{{1,3}}\.5|{_NUMBER}(?:[个個]半)?|半) ?(?:{_UNIT})半?"
_LENGTH = rf"{_START}((?:{_AMOUNT}[と零又]?){{1,4}})"


def _kana_number(text: str) -> int:
    return number(re.sub(either(_KANA_DIGITS), lambda digit: _KANA_DIGITS[digit[0]], text))


def _length(text: str, sign: int = 1) -> Slots:
    months = days = minutes = 0.0
    for amount, half, unit, and_half in re.findall(rf"((?<!\d)\d+\.5|{_NUMBER})?([个個]?半)? ?({_UNIT})(半)?", text):
        count = (float(amount) if "." in amount else number(amount or "0")) + (0.5 if half or and_half else 0)
        size = next(size for pattern, size in _UNITS.items() if re.fullmatch(pattern, unit))
        months, days, minutes = months + count * size.months, days + count * size.days, minutes + count * size.minutes
    shift = Shift(sign * int(months), sign * int(days + months % 1 * 30), sign * int(minutes))
    return Slots(shift=shift, working=bool(re.search("営業|工作", text)))


def _ago(match: re.Match[str]) -> Slots | None:
    # In Chinese 15日前 is "before the 15th".
    if (match[1].endswith("日") and _CHINESE.search(match.string)) or re.match(r"\d{4}", match[1]):
        return None
    return _length(match[1], -1)


def _onwards(match: re.Match[str]) -> Slots | None:
    """5日から26日 ends on the 26th. In 5日から3日, and in 5日から26日で, the days are counted."""
    last = re.fullmatch(rf"(?:から|起)({_NUMBER})日", match[0])
    before = match.string[max(match.start() - 12, 0) : match.start()]
    first = re.search(rf"{N}日(?:\(.{{1,3}}\))?$", before)
    ends_a_range = (
        first and last and number(first[1]) < number(last[1]) and not match.string.startswith("で", match.end())
    )
    return None if ends_a_range else _length(match[1])


def _year(match: re.Match[str]) -> Slots | None:
    year = number(match[1])
    if year < 100 and not re.match(rf"の? ?{_NUMBER}月", match.string[match.end() :]):
        return None
    return Slots(year=full_year(year)) if 10 <= year < 2200 else None


def _clock(match: re.Match[str]) -> Slots | None:
    hour, unit, fraction, minutes, before, letter = match.groups()
    minute = {"半": 30, "一刻": 15, "1刻": 15, "三刻": 45, "3刻": 45}.get(fraction, 0)
    if minutes:
        # Cantonese counts the numerals on the dial: 三點三 and 三點三個字 are 3:15.
        dial = re.search("[个個]字|[踏搭]|点[一二三四五六七八九]$", match[0])
        minute = number(minutes) * (5 if dial else 1)
    slots = with_half(Slots(hour=number(hour), minute=minute), letter)
    if before:
        slots.update({"minute": -minute})
    if hour.startswith("0") and not letter:
        slots["half"] = "exact"
    if unit == "点":
        if slots["hour"] > 30:
            return None
        # 点 also counts marks and things, and 一点 is "a little".
        slots["weak"] = not (fraction or letter or re.search("[分钟整]", match[0]))
    return slots


def chinese_weekday(character: str) -> int:
    return 6 if character in "日天" else number(character) - 1


def _nth(text: str) -> int:
    found = re.search(_NUMBER, text)
    return LAST if re.search("最[後后終]", text) else number(found[0]) if found else 1


def _starts_a_word(match: re.Match[str]) -> bool:
    """金 is Friday in レポートは金まで, and not in 奨学金."""
    return match.start() == 0 or match.string[match.start() - 1] in " 、は"


def _weekday_after_week(match: re.Match[str]) -> Slots | None:
    """In 下周五 the week and the weekday share 周."""
    follows_week = re.search(f"{WEEK}$", match.string[max(0, match.start() - 2) : match.start()])
    return Slots(weekday=chinese_weekday(match[1])) if follows_week else None


RULES = [
    *(Rule(f"(?:{either(words.split())})(?!曜)", Slots(days=days)) for days, words in _DAYS.items()),
    *(Rule(words, Slots(days=days, part=part)) for words, (days, part) in _DAY_PARTS.items()),
    *(Rule(words, Slots(part=part)) for part, words in _PARTS.items()),
    *(Rule(f"(?:{words})(?!曜)", Slots(months=months)) for months, words in _MONTHS.items()),
    *(Rule(words, Slots(years=years)) for years, words in _YEARS.items()),
    *(Rule(words, Slots(weeks=weeks)) for weeks, words in _WEEKS.items()),
    # Weekdays.
    Rule("([月火水木金土日])(?:曜[日ひび]?|ようび?)", lambda m: Slots(weekday=JAPANESE_WEEKDAYS.index(m[1]))),
    Rule(f"({either(_KANA_WEEKDAYS)})ようび?(?![いじ])", lambda m: Slots(weekday=_KANA_WEEKDAYS.index(m[1]))),
    Rule(r"[(\[【〔]([月火水木金土日])(?:・?祝)?[)\]】〕]", lambda m: Slots(weekday=JAPANESE_WEEKDAYS.index(m[1]))),
    Rule("[㈪-㈰]", lambda m: Slots(weekday=ord(m[0]) - ord("㈪"))),
    Rule(
        r"(?:(?<=週)|(?<=週の))([月火水木金土])(?=まで|[ \dにの]|$)",
        lambda m: Slots(weekday=JAPANESE_WEEKDAYS.index(m[1])),
    ),
    Rule(rf"{WEEK}{_CHINESE_WEEKDAY}(?![曜本回])", lambda m: Slots(weekday=chinese_weekday(m[1]))),
    Rule(rf"(?<=[周週期拜]){_CHINESE_WEEKDAY}(?![曜本回])", _weekday_after_week),
    Rule("(?:今度|こんど|この|今週末)の?(?=[月火水木金土日]曜)", Slots(which="coming")),
    Rule("(?:次|つぎ)の?(?=[月火水木金土日]曜)", Slots(which="next")),
    Rule("(?:この前|前)の(?=[月火水木金土日]曜)", Slots(weeks=-1)),
    Rule("毎週|[毎每](?:[个個]?(?=[周週星礼])|[日天])", Slots(repeats=True)),
    Rule("[毎每][个個]?月", Slots(repeats=True)),
    Rule(
        "([月火水木金土])(?=まで|に$|$)",
        lambda m: Slots(weekday=JAPANESE_WEEKDAYS.index(m[1])) if _starts_a_word(m) else None,
    ),
    Rule(
        rf"{N}(?:つ|回)[後先]の(?=.曜)",
        lambda m: Slots(which="coming", shift=Shift(days=7 * number(m[1]) - 7), anchored=True),
    ),
    Rule(rf"(?:[之以]?[后後]|明け)[の的]?(?:最初の|第一个)?(?=.曜|{WEEK}[一二三四五六日天])", Slots(after=True)),
    Rule("(?:年明け|新年)の?(?:最初の)?(?=[月火水木金土日]曜)", Slots(month=1, nth=1)),
    Rule("週明け", Slots(weekday=0, which="coming")),
    Rule("[周週]末", Slots(weekend=True, end=True)),
    Rule(
        rf"(?:第{_NUMBER}[个個の]?|{_NUMBER}(?:番|回|つ)目の|最初の|最[後終]の?|最[后後]一[个個])(?=.曜|{WEEK}[一二三四五六日天])",
        lambda m: Slots(nth=_nth(m[0])),
    ),
    Rule(
        rf"(?:(?<=月)|(?<=月[の的]))(?:第{_NUMBER}[周週]目?|最[終後后][の一]?[周週])",
        lambda m: Slots(nth_week=_nth(m[0])),
    ),
    # Years, months and days.
    Rule(N + "年(?![生間级度次目])", _year),
    Rule(
        rf"({either(_ERAS)})(元|{_NUMBER})年",
        lambda m: Slots(year=_ERAS[m[1]] + (1 if m[2] == "元" else number(m[2]))),
    ),
    Rule(
        r"(?<![a-z])r(\d\d?)[./](\d\d?)[./](\d\d?)",
        lambda m: Slots(year=_ERAS["令和"] + int(m[1]), month=int(m[2]), day=int(m[3])),
    ),
    Rule(N + "月份?(?![曜号])", lambda m: Slots(month=number(m[1]))),
    Rule(
        rf"{N}月份?[の的]? ?({_NUMBER})(?: ?[日号]|(?![\d{HAN_NUMERALS}点时時:つ番回个個週周]))",
        lambda m: Slots(month=number(m[1]), day=number(m[2])),
    ),
    Rule(N + "日(?![間间目分曜本语語中坊ご]|おき|あたり|に?\\d回)", lambda m: Slots(day=number(m[1]))),
    Rule(rf"{N}日(?=中[にま])", lambda m: Slots(day=number(m[1])) if number(m[1]) > 1 else None),
    Rule(N + "号(?![館室楼线線館棟車机教馆任作])", lambda m: Slots(day=number(m[1]))),
    Rule(f"({_KANA_NUMBER})がつ", lambda m: Slots(month=_kana_number(m[1]))),
    Rule(f"({_KANA_NUMBER})にち(?!よう|じょう)", lambda m: Slots(day=_kana_number(m[1]))),
    Rule(
        f"(?:(?<=ごご)|(?<=ごぜん)|(?<=[の ]))({_KANA_NUMBER})じ(はん)?(?=まで|に|$)",
        lambda m: Slots(hour=_kana_number(m[1]), minute=30 if m[2] else 0),
    ),
    Rule("ついたち", Slots(day=1)),
    Rule("月[末底]日?|月の(?:終わり|最終日|最後の日)", Slots(day=LAST)),
    Rule("年[末底内](?![年調])", Slots(month=12, day=LAST)),
    Rule("年度末", Slots(month=3, day=LAST)),
    Rule(
        "(?<=[月週周年期拜])(?:[の的]?(?:末日?|底|終わり|最終日|最後の日|最[后後]一天|结束)|中(?![旬午間期国])|之?内|以内|いっぱい|一杯)",
        lambda m: Slots(span=(11, 20)) if m[0] == "中" and _CHINESE.search(m.string) else Slots(end=True),
    ),
    Rule("上旬|初旬|月初め?|(?<=月)の?(?:初め?|頭|はじめ)", Slots(span=(1, 10))),
    Rule("中旬|(?<=月)の?半ば", Slots(span=(11, 20))),
    Rule("下旬", Slots(span=(21, 31))),
    Rule(
        rf"(?:农历|[阴陰]历|旧[历暦]|正月|腊月|大年)(?:初?{_NUMBER}(?![\d{HAN_NUMERALS}年月]))?|{_NUMBER}月初[{HAN_NUMERALS}]",
        Slots(lunar=True),
    ),
    Rule(
        "そのうち|近いうち|近日中|[数何]日[か後]+|年明け|学期末|[过这]几天|几天[后内]|改天|过两天再", Slots(vague=True)
    ),
    # Lengths of time.
    Rule("来週の今日|下周的?今天", Slots(days=7)),
    Rule("来年の今日|明年的?今天", Slots(shift=Shift(months=12))),
    Rule(
        _LENGTH + "(?:[之以过]?[后後]|[之以]?内|たったら|経ったら|したら|で(?=[戻帰])|先(?![生輩]))",
        lambda m: _length(m[1]),
    ),
    Rule(
        rf"(?:あと|残り|还有|還有|还剩|再?过|から|起)(?!{_NUMBER}日(?:まで|に|へ)){_LENGTH}(?:[之以]?[后後]|[之以]内|(?<=[天周期月])内)?",
        _onwards,
    ),
    Rule(_LENGTH + "[之以]?前(?!倒)", _ago),
    Rule(
        rf"(?<=[节旦号])[之以]?后的?第?({_NUMBER}(?:天|周|个?星期))[之以]?内?",
        lambda m: _length(m[1]) | Slots(anchored=True),
    ),
    Rule("半月[之以]?[后後内]", Slots(shift=Shift(days=15))),
    Rule("(?<![そあこ])[の的](?:翌日|次の日|第二天|后一天)(?!曜)", Slots(shift=Shift(days=1), anchored=True)),
    Rule("[の的]?(?:前日|前の日|前一天)(?!曜)", Slots(shift=Shift(days=-1), anchored=True)),
    # Times.
    Rule(
        rf"{N}([時时点])(?![間间代限期点数個个セ]|的[なに]|建议|意见|内容|总结|要求|想法|感想|问题)(?:钟|整|正(?!式)|ちょうど)?"
        rf"(?:[踏搭]?(半|[一三13]刻)|[过踏搭]? ?({_NUMBER})(?:(?:分钟?"
        rf"|[个個]字)(?:{_NUMBER}秒)?(前(?=[にでのは]|$))?|(?<=[\d{HAN_NUMERALS}]{{2}})(?![\d月日号/])|(?<=十)|(?<=点[一二三四五六七八九])$|(?<=[踏搭].)))?"
        rf"{MERIDIEM}?",
        _clock,
    ),
    Rule(rf"差({_NUMBER})分钟?({_NUMBER})点", lambda m: Slots(hour=number(m[2]), minute=-number(m[1]))),
    Rule(rf"差一刻({_NUMBER})点", lambda m: Slots(hour=number(m[1]), minute=-15)),
    Rule(rf"{N}点差(?:一刻|({_NUMBER})分?)", lambda m: Slots(hour=number(m[1]), minute=-number(m[2] or "15"))),
    Rule("正午", Slots(hour=12, minute=0, half="exact")),
    Rule(rf"(?:真夜中|午夜)(?!の? ?[\d{HAN_NUMERALS}])", Slots(hour=24, minute=0)),
    Rule("日付が変わる", Slots(hour=24, minute=0)),
    Rule("の終わり|结束(?=前|之前|时)", Slots(end=True)),
]
