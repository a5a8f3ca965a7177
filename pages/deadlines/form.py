"""The dialog that adds or edits a deadline, or the series that it is one of."""

import datetime as dt
import re
from collections.abc import Callable
from typing import Any

import streamlit as st

from agent.errors import BadInput
from agent.phrase import Phrase
from agent.skills.deadlines import repeat_wording
from agent.skills.deadlines.days import WEEKDAYS_EN
from agent.skills.deadlines.repeat import LAST, Repeat
from agent.skills.deadlines.tools import PARSE_DEADLINE, Deadline
from agent.text.folding import normal_width
from agent.tools.employers import FIND_COMPANIES

from ..widgets import deadline, safe
from ..widgets.session import t, tr

_LIMITS = dt.date(1970, 1, 1), dt.date(2199, 12, 31)
_SCOPES = {
    "one": Phrase("この回だけ", "Only this one", "只是这一次"),
    "series": Phrase("繰り返し全体", "The whole series", "整个系列"),
}
_RULES: dict[str, tuple[Phrase, Repeat | None]] = {
    "never": (Phrase("繰り返さない", "Does not repeat", "不重复"), None),
    "week": (Phrase("毎週", "Every week", "每周"), Repeat(unit="week")),
    "fortnight": (Phrase("隔週", "Every other week", "隔周"), Repeat(unit="week", every=2)),
    "day": (Phrase("毎日", "Every day", "每天"), Repeat(unit="day")),
    "weekdays": (Phrase("月〜金曜", "Monday to Friday", "周一至周五"), Repeat(unit="week", weekdays=(0, 1, 2, 3, 4))),
    "month": (Phrase("毎月同じ日", "Monthly, on that day", "每月同一天"), Repeat(unit="month")),
    "last": (Phrase("毎月末日", "Monthly, on the last day", "每月最后一天"), Repeat(unit="month", days=(LAST,))),
    "nth": (
        Phrase("毎月同じ週の同じ曜日", "Monthly, on that weekday", "每月同一周的同一天"),
        Repeat(unit="month", nth=(1,), weekdays=(0,)),
    ),
    "year": (Phrase("毎年", "Every year", "每年"), Repeat(unit="year")),
}
_WEEKDAYS = [
    Phrase(ja, en, f"周{zh}") for ja, en, zh in zip("月火水木金土日", WEEKDAYS_EN, "一二三四五六日", strict=True)
]
_TWO_ENDS = Phrase(
    "終わりの日と回数は、どちらか一方だけ入力してください。",
    "Give a last day or a number of times, not both.",
    "结束日期和次数只能填写其中一项。",
)


def render(item: Deadline | None, save: Callable[..., None]) -> None:
    tomorrow = deadline.today() + dt.timedelta(days=1)
    old = item or Deadline(id="", title="", date=tomorrow, time=None, course="", company="", done=False, overdue=False)
    scope = None
    if old.repeat and not old.done:
        names, label = {name: t(words) for name, words in _SCOPES.items()}, tr("変更する範囲", "Change", "修改范围")
        scope = st.segmented_control(label, list(names), default="one", format_func=names.__getitem__, required=True)
    # No submit on Enter: that key also confirms a kanji conversion.
    with st.form(f"deadline-{scope}", border=False, enter_to_submit=False):
        title = st.text_input(tr("名前", "Title", "名称"), old.title, max_chars=200)
        left, right = st.columns(2)
        date = left.date_input(tr("日付", "Date", "日期"), old.date, *_LIMITS, format="YYYY-MM-DD")
        clock = old.repeat.time if old.repeat and scope == "series" else old.time
        time = right.text_input(
            tr("時刻（任意）", "Time (optional)", "时间（可选）"),
            f"{clock:%H:%M}" if clock else "",
            placeholder="17:00",
            max_chars=20,
        )
        left, right = st.columns(2)
        course = left.text_input(tr("授業（任意）", "Course (optional)", "课程（可选）"), old.course, max_chars=200)
        company = right.text_input(tr("企業（任意）", "Company (optional)", "公司（可选）"), old.company, max_chars=200)
        repeating = _repeat_fields(old) if scope == "series" or not (old.repeat or old.done) else lambda _: {}
        if not st.form_submit_button(tr("保存", "Save", "保存"), type="primary"):
            return
        with safe.errors_shown():
            typed = _clock(time)
            company = company if company == old.company else _legal_name(company)
            day = None if scope == "series" and date == old.date else date and str(date)
            values: dict[str, Any] = {"title": title, "date": day, "time": typed, "course": course, "company": company}
            values |= {"scope": scope, "all_day": not typed, **repeating(date or old.date)}
            save(action="update" if item else "add", id=item and item.id, **values)
            st.rerun()


def _repeat_fields(old: Deadline) -> Callable[[dt.date], dict[str, Any]]:
    """Draws them, and gives what makes the edit's part from the date."""
    kept = old.repeat.rule if old.repeat else None
    rules = dict(_RULES)
    if kept:
        del rules["never"]
        rules = {"kept": (repeat_wording.rule(kept.pattern), kept.pattern), **rules}
    names, days = {name: t(words) for name, (words, _) in rules.items()}, [t(day) for day in _WEEKDAYS]
    left, right = st.columns(2)
    chosen = left.selectbox(tr("繰り返し", "Repeat", "重复"), list(names), format_func=names.__getitem__)
    weekdays = right.multiselect(
        tr("曜日（毎週・隔週のとき）", "Days (if weekly)", "星期（按周重复时）"),
        range(7),
        format_func=days.__getitem__,
        placeholder=tr("日付の曜日", "That of the date", "与日期相同"),
    )
    left, right = st.columns(2)
    label = tr("終わりの日（任意）", "Last day (optional)", "结束日期（可选）")
    # A box that starts with a value cannot be emptied, unless that value comes from the session.
    ends = {"until": kept and kept.until, "count": kept and kept.count}
    keys = {name: f"repeat-{name}-{old.id}-{value}" for name, value in ends.items()}
    for name, value in ends.items():
        st.session_state.setdefault(keys[name], value)
    until = left.date_input(label, None, *_LIMITS, format="YYYY-MM-DD", key=keys["until"])
    count = right.number_input(tr("または回数", "Or number of times", "或次数"), 1, 1000, None, key=keys["count"])

    def part(date: dt.date) -> dict[str, Any]:
        if not (rule := rules[chosen][1]):
            return {}
        if until and count:
            raise BadInput(_TWO_ENDS)
        if chosen == "nth" or (chosen == "kept" and date != old.date and rule.has_one_day):
            rule = rule.on(date)
        named = {"weekdays": tuple(sorted(weekdays))} if weekdays and rule.unit == "week" else {}
        rule = rule.model_copy(update={"until": until, "count": count, **named})
        return {"repeat": rule.model_dump(mode="json"), "endless": not (until or count)}

    return part


def _clock(typed: str) -> str | None:
    """17:00, 5pm or 午後5時. In this field a bare 5:00 is the morning."""
    typed = normal_width(typed).strip()
    if plain := re.fullmatch(r"([01]?\d|2[0-3])(?:[:.]?([0-5]\d))?", typed):
        return f"{int(plain[1]):02}:{plain[2] or '00'}"
    found = deadline.call(PARSE_DEADLINE, text=typed, now="2000-01-01T00:00") if typed else None
    if found and (not found.time or found.date != dt.date(2000, 1, 1)):
        raise BadInput(
            Phrase(
                "時刻は 17:00 のように入力してください。", "Write the time like 17:00.", "请按 17:00 的格式输入时间。"
            )
        )
    return f"{found.time:%H:%M}" if found else None


def _legal_name(typed: str) -> str:
    """The name under which the company's card looks for its dates; an unknown employer stays as typed."""
    mentions = deadline.call(FIND_COMPANIES, text=typed).mentions if typed.strip() else []
    whole = [mention.company for mention in mentions if mention.company and mention.text == typed.strip()]
    return whole[0].name if whole else typed
