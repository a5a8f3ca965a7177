"""What a number with its counter means. A dictionary lists only a few of them."""

import re

from ..text.folding import normal_width
from .analysis import tokenize

_COUNTED = re.compile("([0-9一二三四五六七八九十百千万億,.]++)(.+)")
_MONTHS = (
    *("January", "February", "March", "April", "May", "June"),
    *("July", "August", "September", "October", "November", "December"),
)
# English, where (s) is for all but 1, and Chinese.
_MEANINGS = {
    "日": ("{} day(s)", "{}天"),
    "日間": ("(for) {} day(s)", "{}天"),
    "週間": ("(for) {} week(s)", "{}周"),
    "か月": ("{} month(s)", "{}个月"),
    "か月間": ("(for) {} month(s)", "{}个月"),
    "年": ("{} year(s); the year {}", "{}年"),
    "年間": ("(for) {} year(s)", "{}年"),
    "年生": ("student in year {}", "{}年级学生"),
    "時": ("{} o'clock", "{}点"),
    "時半": ("half past {}", "{}点半"),
    "時間": ("{} hour(s)", "{}小时"),
    "分": ("{} minute(s)", "{}分钟"),
    "分間": ("(for) {} minute(s)", "{}分钟"),
    "秒": ("{} second(s)", "{}秒"),
    "円": ("{} yen", "{}日元"),
    "歳": ("{} year(s) old", "{}岁"),
    "回": ("{} time(s)", "{}次"),
    "階": ("floor {} (the ground floor is 1)", "{}楼"),
    "人": ("{} (counting people)", "{}个人"),
    "つ": ("{} (counting things)", "{}个"),
    "個": ("{} (counting small things)", "{}个"),
    "本": ("{} (counting long things)", "{}根；{}瓶"),
    "枚": ("{} (counting flat things)", "{}张"),
    "冊": ("{} (counting books)", "{}本"),
    "台": ("{} (counting machines and vehicles)", "{}台；{}辆"),
    "匹": ("{} (counting small animals)", "{}只"),
    "杯": ("{} (counting cups and bowls)", "{}杯；{}碗"),
}


def meaning(text: str, reading: str) -> tuple[str, str]:
    """In English and Chinese. Both are empty for a counter that is not listed."""
    if not (match := _COUNTED.fullmatch(normal_width(text))) or not (number := _in_digits(match[1])):
        return "", ""
    counter = re.sub("^[ヶヵカケ箇]", "か", match[2])
    count = int(number) if number.isdecimal() and len(number) < 3 else 0
    if counter == "月":
        return (_MONTHS[count - 1], f"{count}月") if 1 <= count <= 12 else ("", "")
    english, chinese = _MEANINGS.get(counter, ("", ""))
    if reading == "ついたち":
        english, chinese = "day {} of the month", "{}号"
    elif counter == "日" and 1 < count <= 31:
        english, chinese = f"day {{}} of the month; {english}", f"{{}}号；{chinese}"
    elif counter == "分" and not reading.endswith(("ふん", "ぷん")):  # 3分の1
        return "", ""
    return english.replace("(s)", "" if count == 1 else "s").replace("{}", number), chinese.replace("{}", number)


def _in_digits(number: str) -> str:
    """Empty for 二三, which is "two or three"."""
    if re.search("[一二三四五六七八九]{2}", number):
        return ""
    if re.fullmatch("[0-9,.]+", number):
        return number
    first = tokenize(number + "円")[0]
    return first.normal if first.surface == number and first.normal.isdecimal() else ""
