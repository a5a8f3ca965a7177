"""The names of figures, scores and sources, and how a figure is written."""

from collections.abc import Iterable, Sequence

from ...phrase import Phrase, joined
from ...tools.employers import Company
from .terms import term
from .tools import DimensionName, Figure, Match, Profile, Rank, Rating, Said

METRICS = {
    "average_salary": Phrase("平均年収", "Average annual pay", "平均年薪"),
    "offered_salary": Phrase("提示年収", "Annual pay offered", "录用年薪"),
    "starting_salary": Phrase("初任給", "Starting pay", "起薪"),
    "overtime_hours": Phrase("残業", "Overtime", "加班"),
    "scheduled_overtime_hours": Phrase("所定外労働", "Hours beyond contract", "合同外工时"),
    "paid_leave_rate": Phrase("有給取得率", "Paid leave taken", "带薪假使用率"),
    "paid_leave_days": Phrase("有給取得日数", "Paid leave days", "带薪假天数"),
    "annual_holidays": Phrase("年間休日", "Days off a year", "年休息日"),
    "women_managers": Phrase("女性管理職比率", "Women managers", "女性管理者比例"),
    "women_pay_ratio": Phrase("女性の賃金（男性比）", "Women's pay against men's", "女性薪酬（相对男性）"),
    "average_age": Phrase("平均年齢", "Average age", "平均年龄"),
    "average_tenure": Phrase("平均勤続年数", "Average tenure", "平均工龄"),
    "graduate_turnover": Phrase("新卒離職率", "Graduate turnover", "应届生离职率"),
    "employees": Phrase("従業員数", "Employees", "员工人数"),
    "group_employees": Phrase("連結従業員数", "Group employees", "集团员工人数"),
    "salary_growth": Phrase("年収の伸び", "Pay growth", "年薪增长"),
    "staff_growth": Phrase("従業員数の伸び", "Staff growth", "员工增长"),
}
DIMENSIONS: dict[DimensionName, Phrase] = {
    "pay": Phrase("給与・待遇", "Pay and benefits", "薪酬待遇"),
    "workplace": Phrase("働きやすさ", "Workplace", "工作环境"),
    "stability": Phrase("安定性", "Stability", "稳定性"),
    "prospects": Phrase("将来性", "Prospects", "发展前景"),
}
SOURCES = {
    "edinet": Phrase("EDINET 有価証券報告書", "EDINET annual report", "EDINET 年报"),
    "jfinance": Phrase("EDINET（jfinance 経由）", "EDINET through jfinance", "EDINET（经 jfinance）"),
    "positivedb": Phrase(
        "厚生労働省 女性の活躍推進企業データベース",
        "MHLW women's participation database",
        "厚生劳动省女性活跃企业数据库",
    ),
    "shokuba": Phrase("厚生労働省 しょくばらぼ", "MHLW Shokuba Labo", "厚生劳动省 Shokuba Labo"),
    "own": Phrase("自分で入力した数字", "your own figure", "你自己提供的数字"),
}
CREDITS = {
    "edinet": "出典：EDINET閲覧（提出）サイト（https://disclosure2.edinet-fsa.go.jp/）をもとに加工して作成",
    "positivedb": "出典：厚生労働省「女性の活躍推進企業データベース」を加工して作成",
    "shokuba": "出典：厚生労働省「職場情報総合サイト（しょくばらぼ）」を加工して作成",
}
_UNITS = {
    "yen": Phrase.same("¥{:,.0f}"),
    "yen/month": Phrase("月¥{:,.0f}", "¥{:,.0f} a month", "每月¥{:,.0f}"),
    "hours/month": Phrase("月{:g}時間", "{:g} hours a month", "每月{:g}小时"),
    "%": Phrase.same("{:g}%"),
    "%/year": Phrase("年{:+g}%", "{:+g}% a year", "每年{:+g}%"),
    "days": Phrase("{:g}日", "{:g} days", "{:g}天"),
    "years": Phrase("{:g}年", "{:g} years", "{:g}年"),
    "people": Phrase("{:,.0f}人", "{:,.0f}", "{:,.0f}人"),
}
_AGE = Phrase("{:g}歳", "{:g}", "{:g}岁")

OVERALL = Phrase("総合", "Overall", "综合")
UNVERIFIED = Phrase("AIの印象（未検証）", "The model's impression (unverified)", "AI 的印象（未经核实）")
ADVICE = Phrase("AIのアドバイス（未検証）", "The model's advice (unverified)", "AI 的建议（未经核实）")
ALL_STAFF = Phrase(
    "平均年収は全社員の平均で、初任給ではありません。",
    "Average pay is for all staff and is not starting pay.",
    "平均年薪是全体员工的平均值，不是起薪。",
)
HOLDING = Phrase(
    "{name}は持株会社（またはそれに近い形）です。年収などは本体の{few}社員だけの数字で、グループの事業会社の分は含みません。",
    "{name} is a holding company, or close to one: its pay and other figures cover only the parent's {few} staff, "
    "not the group's operating companies.",
    "{name}是控股公司（或与之相近）：年薪等数字只涵盖母公司的{few}员工，不包括集团的子公司。",
)
_FEW, _OWN = Phrase("少数の", "few", "少数"), Phrase("", "own", "")
_FEW_STAFF = 500
WITHHELD = Phrase(
    "{metrics}は、元データの値が不自然なため表示していません。",
    "Withheld because the source's value is implausible: {metrics}.",
    "{metrics}的原始数值不合理，因此未显示。",
)
DOUBTFUL = Phrase("疑わしい値", "doubtful", "存疑")
ZERO_HOURS = Phrase(
    "{name}の残業0時間は会社の自己申告で、そのままは信じにくい値です（未記入の可能性もあります）。順位や比較には使っていません。",
    "The 0 hours of overtime at {name} is self-reported and doubtful (it may be a blank), so it counts in no rank or "
    "comparison.",
    "{name}的加班0小时是公司自行申报的，可信度存疑（也可能是未填写），因此不计入排名和比较。",
)
ONE_GROUP = Phrase(
    "{name}の{metrics}は一部の社員区分だけの数字で、会社全体を表すとは限りません。順位や比較には使っていません。",
    "At {name}, these cover one staff group only, so they count in no rank or comparison: {metrics}.",
    "{name}的{metrics}只涵盖某一类员工，未必代表整个公司，因此不计入排名和比较。",
)
NOW = Phrase("{name}の{line}", "{name}, {line}", "{name}的{line}")
NONE_LEFT = Phrase("{metric}：数字はありません。", "{metric}: no figure.", "{metric}：没有数字。")
_UNDATED = Phrase("日付なし", "undated", "无日期")


def lines(phrases: Iterable[Phrase]) -> Phrase:
    return joined(phrases, Phrase.same("\n"))


def amount(figure: Figure | Said, value: float | None = None) -> Phrase:
    """The figure's value, or another in the same unit."""
    unit = _AGE if figure.metric == "average_age" else _UNITS[figure.unit]
    number = figure.value if value is None else value
    return Phrase(unit.ja.format(number), unit.en.format(number), unit.zh.format(number))


def provenance(figure: Figure) -> Phrase:
    date = Phrase.same(figure.date) if figure.date else _UNDATED
    return joined([SOURCES[figure.source_id], date])


def standing(rank: Rank) -> Phrase:
    peers = term(rank.industry) if rank.industry else Phrase("全業種", "all industries", "全行业")
    text = Phrase("{peers}{of}社中{position}位", "no. {position} of {of} in {peers}", "{peers}{of}家中第{position}")
    return text.format(**dict(rank), peers=peers)


def named(company: Profile | Match) -> Phrase:
    return Phrase(company.short_name, company.english_name or company.short_name, company.short_name)


def overall(rating: Rating) -> Phrase:
    return Phrase(
        "{overall} / 5（4項目中{rests_on}項目に基づく）",
        "{overall} / 5 (rests on {rests_on} of 4)",
        "{overall} / 5（基于4项中的{rests_on}项）",
    ).format(**dict(rating))


COMPARE_THEM = Phrase("{names}を比較して", "Compare {names}", "比较{names}")
RATE_IT = Phrase("{names}は就職先としてどう？", "How is {names} as an employer?", "去{names}工作怎么样？")


def question(companies: Sequence[Company]) -> str:
    """The message that asks for these companies. One that only the ministry lists may have namesakes."""
    names = "と".join(f"{c.name}({c.id})" if c.id.isdecimal() else c.name for c in companies)
    return (COMPARE_THEM if len(companies) > 1 else RATE_IT).ja.format(names=names)


def cautions(companies: Iterable[Profile]) -> list[Phrase]:
    """What a reader must know before trusting these companies' figures."""
    found: list[Phrase] = []
    for company in companies:
        if (salary := company.figures.get("average_salary")) and not salary.own:
            found.insert(0, ALL_STAFF)
        if any(figure.doubtful and not figure.one_group for figure in company.figures.values()):
            found.append(ZERO_HOURS.format(name=named(company)))
        if partial := [METRICS[metric] for metric, figure in company.figures.items() if figure.one_group]:
            found.append(ONE_GROUP.format(name=named(company), metrics=joined(partial)))
        if company.holding:
            staff = company.figures.get("employees")
            found.append(HOLDING.format(name=named(company), few=_FEW if staff and staff.value < _FEW_STAFF else _OWN))
        if company.withheld:
            metrics = Phrase("{name}の{metrics}", "{name}, {metrics}", "{name}的{metrics}").format(
                name=company.short_name, metrics=joined(METRICS[metric] for metric in company.withheld)
            )
            found.append(WITHHELD.format(metrics=metrics))
    return list(dict.fromkeys(found))


def credits(companies: Iterable[Profile]) -> list[str]:
    used = set()
    for company in companies:
        used |= {figure.source_id for figure in [*company.figures.values(), *company.other_figures]}
        used |= {"edinet"} if company.edinet_code else set()
        used |= {source for source, name in SOURCES.items() if name.ja == company.facts_source}
    return [credit for source, credit in CREDITS.items() if source in used]
