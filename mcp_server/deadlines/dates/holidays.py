"""Days known by name."""

import calendar
import datetime as dt

from dateutil.easter import easter

from .pieces import LAST, Rule, Slots

# Month and day, or month, weekday and which one.
_DAYS: dict[str, tuple[int, ...]] = {
    r"元日|元旦节?|new year'?s?(?: day)?": (1, 1),
    r"大晦日|大みそか|おおみそか|跨年夜|new year'?s?'? eve": (12, 31),
    r"クリスマス(?:の日)?|圣诞节?|christmas(?: day)?|xmas": (12, 25),
    r"クリスマス・?イ[ブヴ]|平安夜|圣诞夜|christmas eve|xmas eve": (12, 24),
    r"バレンタイン(?:デー)?|情人节|(?:st\.? )?valentine'?s?(?: day)?": (2, 14),
    r"ホワイトデー|白色情人节|white day": (3, 14),
    r"ハロウィー?ン|万圣[节夜]|halloween": (10, 31),
    r"エイプリルフール|愚人节|april fool'?s?'?(?: day)?": (4, 1),
    r"建国記念の?日": (2, 11),
    r"天皇誕生日|天皇诞生日": (2, 23),
    r"ひな祭り|ひなまつり|雛祭り": (3, 3),
    r"昭和の日": (4, 29),
    r"憲法記念日": (5, 3),
    r"みどりの日|青年节": (5, 4),
    r"(?:こども|子供|子ども)の日": (5, 5),
    r"山の日": (8, 11),
    r"文化の日": (11, 3),
    r"勤労感謝の日": (11, 23),
    r"成人の日": (1, 0, 2),
    r"海の日": (7, 0, 3),
    r"敬老の日": (9, 0, 3),
    r"(?:スポーツ|体育)の日": (10, 0, 2),
    r"(?:三八)?[妇婦]女节|women'?s day": (3, 8),
    r"植[树樹]节": (3, 12),
    r"メーデー|(?:五一)?(?:国际)?(?:劳动|勞動)节|may day": (5, 1),
    r"(?:六一)?(?:国际)?[儿兒]童节": (6, 1),
    r"建[军軍]节": (8, 1),
    r"教[师師]节": (9, 10),
    r"(?:十一)?[国國][庆慶]节?": (10, 1),
    r"双十一|光棍节": (11, 11),
    r"母の日|母[亲親]节|mother'?s'? day": (5, 6, 2),
    r"父の日|父[亲親]节|father'?s'? day": (6, 6, 3),
    r"感謝祭|感恩节|thanksgiving(?: day)?": (11, 3, 4),
    r"independence day": (7, 4),
    r"(?:st\.?|saint) patrick'?s? day": (3, 17),
    r"(?:mlk|martin luther king(?: jr\.?)?) day": (1, 0, 3),
    r"memorial day": (5, 0, LAST),
    r"labor day": (9, 0, 1),
    r"イースター|[复復]活[节祭]|easter(?: sunday| day)?": (),
}
_LUNAR = "春节|除夕|元宵节?|端午节|中秋节?|重[阳陽]节|清明节|七夕节?|旧正月|(?:chinese|lunar) new year"


def nth_weekday(year: int, month: int, weekday: int, nth: int) -> dt.date:
    """Raises ValueError if the month has no such day, as with most fifth Sundays."""
    first_weekday, length = calendar.monthrange(year, month)
    first = 1 + (weekday - first_weekday) % 7
    return dt.date(year, month, first + 7 * ((length - first) // 7 if nth == LAST else nth - 1))


def holiday(name: str, year: int) -> dt.date:
    match _DAYS[name]:
        case (month, day):
            return dt.date(year, month, day)
        case (month, weekday, nth):
            return nth_weekday(year, month, weekday, nth)
    return easter(year)


# A name that runs on into a noun (クリスマス会, 春节作文) is a topic, so these are weak.
RULES = [
    *(Rule(rf"(?<![a-z])(?:{name})(?![a-z])", Slots(holiday=name, weak=True)) for name in _DAYS),
    Rule(_LUNAR, Slots(lunar=True, weak=True)),
]
