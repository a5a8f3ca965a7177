"""What is written like a date or a time and is none: numbered parts, fractions, scores, ratios, verses, versions.

They are blanked before any rule sees them.
"""

import re

_RUN = r"\d+(?:[-.~/]\d+)*(?![\d月日号時点:]|[-.~/]\d)"
_UNIT = r"(?:章|[節节]|ページ|頁|[页题問]|限|単位|倍|枚|カップ|人|文字|字|万|円|元|pages?\b|of the\b)"
# In 1/12 人事面接 the unit only begins a word. Halves, thirds and quarters are more likely amounts.
_DAY_AND_WORD = rf"\d\d?/(?:[5-9]|[0-3]\d) ?{_UNIT}(?![分目前程以弱強読書終完進内左])[一-鿿]"
_NAMED = re.compile(
    r"(?:https?|webcal)://[!-~]+"
    r"|(?:問題?|问题|[习習例]题|練習|演習|练习|ページ"
    rf"|第)(?! ?\d+/\d+ ?(?:まで|[(前截]))(?!\d+[个個の週周]?.?[曜周星礼])(?!\d+[周週])\s?{_RUN}"
    r"|\b(?:ch(?:apters?)?|sec(?:tions?)?|problems?|questions?|ex(?:ercises?)?|pp?|pages?|units?|lessons?|rooms?|no"
    rf"|v(?:ersion)?|q|parts?|slides?|fig(?:ure)?)\.? ?(?!\d+/\d\d| ?\d+ ?[ap]m){_RUN}"
    rf"|(?<![\d:/.-])(?!{_DAY_AND_WORD})\d+(?:[-.~/]\d+)+ ?{_UNIT}"
    r"|明日香|朝日|(?:有|快|慢|早|晚|多|少|好|差|这|那)一点|一点[儿点也都]|一時(?:帰国|停止|保存|中断)|[一1]日中(?![にま])"
    # The 下 of "have a look" and "offline", and the 上 of "online", belong to no week.
    r"|(?<=[看查交问说记改写做醒认理习备])一下(?!午)|以下(?=下)|[线网][上下](?!午)",
    re.ASCII,
)
_NUMBERS = re.compile(r"(?<![\d:/.-])\d{1,2}(?P<mark>[/.:-])\d{1,2}(?:(?P=mark)\d{1,2})?(?![\d:/]|\.\d)", re.ASCII)
_CONTEXT = 30
_IS = r"(?:[ :はがの是为约約]|\b(?:is|was|of|a|an|about|only|just)\b){0,6}$"

_MEASURED = re.compile(
    r"(?:点数|得点|成績|評価|評点|スコア|進捗|正解|正答|割合|比率|[率比]|縮尺|分数|[得评比]分|成绩|进度|比例尺?|绩点"
    r"|\b(?:scor(?:ed?|es|ing)|got|grade[ds]?|rat(?:ed|ing|io|e)|progress|gpa|odds|scale|fraction|probability|won|lost))"
    rf"{_IS}|(?:[写做读看考得拿]了|完成了|[大小]さじ|[=+*×÷^]|\b(?:finished|completed|written|wrote|page)) ?$",
    re.ASCII,
)
_VERSIONED = re.compile(
    r"(?:バージョン|版本|\b(?:ver\.?|version|release|build|python|java|ruby|php|node|[im][a-z]{0,3}os|android|ubuntu|windows"
    rf"|(?:up|down)grade[ds]? (?:\w+ )?to)){_IS}",
    re.ASCII,
)
_COUNTED = re.compile(
    r"(?:[kmc]?[glm]|[kmgt]b|oz|lbs?|in|ft|x)(?![a-z])| ?[=+*×÷^] ?\d"
    r"| ?(?:cups?|t(?:b?sp|easpoons?|ablespoons?)|inch(?:es)?|miles?|hours?|stars?|points?|marks|people|majority|full"
    r"|time signature|of (?:my|our|your|his|her|their|an?|all|it|them|th[eio]se?|that|students|people)|(?:the )?way)\b"
    r"|拍子?|[杯個个名本冊]\b|サイズ|スケール|インチ|英寸|時間|小时|以[上下]|未満|ずつ|満点|[点分](?![名検检析配组野かけの])"
    r"|[の的](?:学生|人(?![文間類类工事])|同学|確率|概率|割合|量|大きさ)|で(?:勝|負け)",
    re.ASCII,
)
# Only after a proper fraction, since a date can stand in the same place.
_PROGRESS = re.compile(
    r" (?:done|finished|complete|through)\b(?! ?\d| \w+ \d)"
    r"|(?:[がを]|くらい|ぐらい|ほど|程度|しか|だけ)(?:[終書読進残]|でき|完[了成]|済)",
    re.ASCII,
)
_OUT_OF = re.compile(r"(?:テスト|試験|クイズ)で$")
_RATIO = re.compile(r"[の的]?(?:画面|比|割合|縮尺|屏)| (?:ratio|scale|screen|aspect|odds)\b", re.ASCII)
_SCRIPTURE = re.compile(
    r"(?:\b(?:genesis|exodus|leviticus|deuteronomy|psalms?|proverbs|ecclesiastes|isaiah|romans|corinthians|galatians"
    r"|ephesians|philippians|colossians|thessalonians|hebrews|revelation|qur'?an|surah?|gita|verses?)"
    r"|福音書?|[創创]世[記记]|詩[編篇]|诗篇|箴言|の手紙|ヨハネ|マタイ|マルコ) ?$",
    re.ASCII,
)
_BOOK_OR_PERSON = re.compile(
    r"(\b(?:read(?:ing)?|study|memori[sz]e|recite|on|of) )?\b(?:matthew|mark|luke|john|james|peter|daniel|acts) $",
    re.ASCII,
)
_LETTERED = re.compile(r"(?<![a-z/])[a-z]/[a-z] $")
_DUE_BEFORE = re.compile(r"(?:\b(?:due|by|before|until|on|deadline)|締め?切り?|期限|截止)[ :はが是]*$", re.ASCII)
_DUE_AFTER = re.compile(r" ?(?:まで|[にのが]?(?:締|〆|提出)|[之以]?前|截止|提?交|[(日号]|\d\d?[:時点]|at \d|due\b)")


def blanked(text: str) -> str:
    """`text` is folded. The result is as long."""
    text = _NAMED.sub(lambda match: "_" * len(match[0]), text)
    return _NUMBERS.sub(lambda match: "_" * len(match[0]) if _is_quantity(match) else match[0], text)


def _is_quantity(match: re.Match[str]) -> bool:
    text, mark = match.string, match["mark"]
    before, after = text[max(0, match.start() - _CONTEXT) : match.start()], text[match.end() : match.end() + _CONTEXT]
    if mark == ":" and _is_verse(before, match[0], after):
        return True
    if _DUE_BEFORE.search(before) or _DUE_AFTER.match(after):
        return False
    if mark == ":":
        return bool(_RATIO.match(after) or re.search(rf"(?:比[率例分]?|比例尺|縮尺|ratio|scale|odds){_IS}", before))
    first, second, *third = map(int, match[0].split(mark))
    if (mark == "." and _VERSIONED.search(before)) or third:
        return mark == "." and bool(_VERSIONED.search(before))
    if _COUNTED.match(after) or (match[0] == "24/7" and re.match(" [a-z]", after)) or match[0] == "50/50":
        return True
    # Marks are out of a round number, and a part is of a few: 成績 1/23 is a date.
    share = mark != "/" or (first <= second and (second <= 12 or second % 5 == 0))
    of_a_test = mark == "/" and (_PROGRESS.match(after) or (_OUT_OF.search(before) and second % 5 == 0))
    paired = mark == "/" and second <= 4 and _LETTERED.search(before)  # A/B 1/2
    return share and bool(_MEASURED.search(before) or paired or (of_a_test and second <= 10))


def _is_verse(before: str, numbers: str, after: str) -> bool:
    """People meet at round minutes: "John 3:15" is a time unless it is being read, and "John 3:16" is none."""
    if re.match(r" ?[ap]\.?m\b|まで|から|に", after):
        return False
    book = _BOOK_OR_PERSON.search(before)
    return bool(_SCRIPTURE.search(before) or (book and (book[1] or numbers[-1] not in "059")))
