"""Which column of a user's own table holds which figure."""

import re
from collections.abc import Sequence

from .cells import NOT_YEN
from .layouts import heading

# The first pattern that fits a heading names its column.
_COLUMNS = {
    "": "順位|ランク|rank|備考|メモ|note|comment|残業代|残業手当|overtimepay|加班费|みなし|固定残業"
    "|希望|伸び|growth|賞与|ボーナス|bonus",
    "currency": "^(?:通貨|币种|货币|currency|ccy)(?:単位|单位|code)?$",
    "number": "法人番号|corporatenumber",
    "code": "edinet|証券コード|銘柄コード|^コード$|ticker|^(?:sec|stock|securities)code$|股票代码",
    "industry": "業種|業界|industry|sector|行业",
    "date": "^(?:年度|年|日付|時点|決算期|基準日|更新日|調査日|date|year|fiscalyear|asof|updated|periodend|日期|年份)$",
    "starting_salary": "初任[給给]|月給|基本給|起薪|月薪|starting(?:monthly)?(?:salary|pay)|monthly(?:salary|pay)",
    "women_pay_ratio": "賃金(?:の)?(?:差異|格差)|pay(?:ratio)|wageratio",
    "average_salary": "年収|年俸|年間給与|平均給与|^給[与料]|年薪|年收|工资|薪资|salary|^(?:average"
    "|avg\\.?|annual)*pay|income",
    "overtime_hours": "残業|時間外|加班|overtime|^(?:monthly|avg|average)?ot(?![a-z])",
    "annual_holidays": "年間休日|^休日|年休息日|holidays|daysoff",
    "paid_leave_days": "(?:有給|有休|年假|paidleave).{0,60}(?:日数|天数|days|\\(日\\))",
    "paid_leave_rate": "有給|有休|年假|paidleave|leaverate",
    "women_managers": "女性管理|管理職.{0,60}女性|(?:women|female)manager",
    "average_age": "年齢|年龄|^(?:average|avg|mean)?age(?![a-z])|^(?:average|avg)age",
    "average_tenure": "勤続|工龄|tenure|yearsofservice|lengthofservice",
    "graduate_turnover": "離職率|离职率|(?:graduate|staff|employee)turnover|turnoverrate|turnover\\(%",
    "group_employees": "連結.{0,60}(?:従業員|社員)|(?:従業員|社員).{0,60}連結|groupemployees|employees.?consolidated",
    "employees": "従業員|社員数|员工|employees|headcount|^staff",
    "name": "^(?:志望|応募)?(?:会社|企業|社|法人|公司|企业|銘柄)(?:名称?)?(?:\\(.*\\))?$|^(?:名前"
    "|名称|商号|就職先|応募先)$"
    "|^(?:company|employer|firm|organi[sz]ation)?(?:name)?$",
}
# A heading with one of these words is another figure than ours: of a first year, a limit, a group, or other people.
_A_PART = (
    "最[高低大小]|レンジ|上限|下限|目標|目标|業界|行业|全国|(?<![男])女性|男性|男子|女子|役員|管理職|役職|前年|昨年|去年|前期|増減|[差比]$"
    "|range|max|^min|highest|lowest|target|industry|national|women|(?:^|\\(|fe)male|^men|executive|manager|previous|lastyear|change"
)
_OTHER = {
    "average_salary": f"{_A_PART}|初年度?|初任|[一1]年目|\\d年[目後]|\\d[歳才岁代]|新卒|新入|入社|想定|予定|モデル|生涯"
    "|提示|内定|中央|首年|第一年|应届|起始|中位"
    "|first|1st|year1|entry|start|graduate|offer|expected|lifetime|median|(?<!aver)age\\d|at\\d\\d(?!\\d)",
    "starting_salary": _A_PART,
    "overtime_hours": f"{_A_PART}|繁忙|ピーク|peak|有無",
    "annual_holidays": f"{_A_PART}|出勤",
    "paid_leave_days": f"{_A_PART}|付与|残|granted|entitle",
    "paid_leave_rate": f"{_A_PART}|付与",
    "average_age": f"{_A_PART}|定年|社長|制限|退職|retire|ceo|limit",
    "average_tenure": _A_PART,
    "employees": f"{_A_PART}|外国|新卒|採用|臨時|パート|満足|评价|满意|foreign|temporary|parttime|satisf|[率%]",
    "women_managers": "目標|目标|業界|人数|target|industry",
    "graduate_turnover": _A_PART,
}
_EXACT = {
    "starting_salary": "初任|起薪|starting",
    "paid_leave_rate": "率|%|rate",
    "graduate_turnover": "新卒|3年|graduate",
    "industry": "^(?:業種|業界|industry|sector|行业)名?$",
    "employees": "数|number|count|^employees",
    "name": "会社|企業|公司|企业|company|employer",
}
_PROVISO = re.compile(r"\((?=[^()]*(?:[除含込]|excl|incl))[^()]*\)|(?<=.)(?:excl|incl)(?:\.|uding).*")
_AVERAGE = "平均|average|avg|mean"
_NOT_MONTHLY = re.compile(r"年間|[/(]年|annual|year|週|week|[/1]日|daily|(?:per|/)day|[(/]分|\(min|minutes")


def choose(header: Sequence[str]) -> tuple[dict[str, int], list[str]]:
    """The place of the best column of each kind, and notes on the others."""
    found: dict[str, list[int]] = {}
    notes, texts = [], [heading(written) for written in header]
    refused = set()
    for at, text in enumerate(texts):
        bare = _PROVISO.sub("", text)  # 平均年収(賞与込み) is no bonus
        kind = next((kind for kind, pattern in _COLUMNS.items() if bare and re.search(pattern, bare)), "")
        if why := _unusable(kind, text):
            notes.append(f"Column {header[at]!r} was not read: {why}.")
            refused.add(at)
        elif kind:
            found.setdefault(kind, []).append(at)
    best = {kind: max(places, key=lambda at: _fit(kind, texts[at])) for kind, places in found.items()}
    unused = [header[at].strip()[:30] for at, text in enumerate(texts) if text and at not in {*refused, *best.values()}]
    return best, notes + [f"Columns not read: {', '.join(unused[:12])}."] * bool(unused)


def _unusable(kind: str, text: str) -> str:
    if kind.endswith("salary") and NOT_YEN.search(text):
        return "pay must be in yen"
    if kind == "overtime_hours" and _NOT_MONTHLY.search(text):
        return "overtime must be in hours a month"
    if kind in _OTHER and re.search(_OTHER[kind], _PROVISO.sub("", text)):
        return f"it is another figure than the {kind.replace('_', ' ')} of the whole staff"
    return ""


def _fit(kind: str, text: str) -> tuple[bool, int, int]:
    """The figure's own word, then the latest year, then the fewest other words."""
    year = re.search(r"20\d\d", text)
    bare = re.sub(r"\([^()]*\)", "", text)
    return bool(re.search(_EXACT.get(kind, _AVERAGE), text)), int(year[0]) if year else 9999, -len(bare)
