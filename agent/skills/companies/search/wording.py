"""A search and its outcome in words."""

from collections.abc import Mapping
from typing import Any

from ....phrase import Phrase, joined
from ..replies import figure_line
from ..terms import term
from ..tools import Criteria, Figure, Match, Matches
from ..wording import ALL_STAFF, METRICS, SOURCES, amount, named
from .measures import MEASURES
from .places import PREFECTURES
from .query import Limit, Query
from .sectors import SECTORS

NAMES = {
    **METRICS,
    "industry": Phrase("業種", "Industry", "行业"),
    "place": Phrase("所在地", "Location", "所在地"),
    "listed": Phrase("上場企業のみ", "Listed companies only", "仅上市公司"),
    "no_holdings": Phrase("持株会社を除く", "No holding companies", "不含控股公司"),
}
_SIDES = {
    ("min", False): Phrase("{metric} {amount}以上", "{metric} at least {amount}", "{metric}不低于{amount}"),
    ("min", True): Phrase("{metric} {amount}超", "{metric} over {amount}", "{metric}高于{amount}"),
    ("max", False): Phrase("{metric} {amount}以下", "{metric} at most {amount}", "{metric}不超过{amount}"),
    ("max", True): Phrase("{metric} {amount}未満", "{metric} under {amount}", "{metric}低于{amount}"),
}
_TAKEN = Phrase("{limit}（「{words}」の解釈）", "{limit} (my reading of “{words}”)", "{limit}（对“{words}”的理解）")
_SEMICOLON = Phrase("／", "; ", "；")
HOLDING = Phrase("持株会社", "Holding company", "控股公司")
MORE = Phrase("もっと見せて", "Show more", "看更多")
COMPARE_TWO = Phrase("上位2社を比較して", "Compare the top two", "比较前两家")
COMPARE_THREE = Phrase("上位3社を比較して", "Compare the top three", "比较前三家")
RATE_FIRST = Phrase("1番目を評価して", "Rate the first", "评价第一家")
DROP = Phrase("{name}の条件を外して", "Drop the {name} condition", "去掉{name}条件")
WHAT = Phrase(
    "どんな条件で探しますか？ 業種、都道府県、年収、残業、有給、勤続年数、従業員数などで探せます。",
    "What shall I search by? I can use industry, prefecture, pay, overtime, paid leave, tenure, staff and more.",
    "按什么条件查找？可以按行业、都道府县、年薪、加班、带薪假、工龄、员工人数等查找。",
)
EXAMPLE = Phrase(
    "年収700万円以上で残業が少ないIT企業",
    "IT companies with pay over 7M yen and little overtime",
    "年薪700万以上、加班少的IT公司",
)
NO_MORE = Phrase("これで全部です（{total:,}社）。", "That is all of them ({total:,}).", "已全部列出（{total:,}家）。")
_TOTAL = Phrase("{total:,}社が該当します。", "Matches: {total:,}.", "共{total:,}家符合。")
_AMONG = Phrase("先ほどの{count}社の中で", "Among the {count} just listed", "在刚才的{count}家中")
_UNRANKED = Phrase(
    "うち{count}社は{metric}の確かな数字がないため、比べられず最後に置いています。",
    "Placed last, with no reliable figure to compare ({metric}): {count}.",
    "其中{count}家没有可靠的{metric}数字，无法比较，排在最后。",
)
_WAYS = dict.fromkeys(("hours/month", "people", "days"), ("少ない", "多い", "少", "多"))
"""By unit: little and much, in Japanese and then in Chinese."""
_NOT_APPLIED = Phrase(
    "検索に使えず、適用していない条件：{words}。",
    "Not applied, as I cannot search on it: {words}.",
    "无法据此查找，未应用：{words}。",
)
_WITHOUT = Phrase(
    "「{name}」の条件を外すと{count:,}社", "{count:,} without “{name}”", "去掉“{name}”条件则有{count:,}家"
)
_GET_DATA = Phrase(
    "{metrics}の数字がまだ読み込まれていません。「企業」ページの「データを追加・削除」で、"
    "厚生労働省のデータ（残業・有給など、キー不要）や "
    "EDINET（年収など、無料のキーが必要）をダウンロードするか、ファイルを取り込んでください。",
    "No figures are loaded for: {metrics}. On the Companies page, under “Add or remove data”, download the ministry's "
    "data (overtime and leave; no key) or EDINET's (pay; a free key), or import a file.",
    "还没有载入{metrics}的数字。请在“企业”页面的“添加或删除数据”中下载厚生劳动省的数据（加班、带薪假等，无需密钥）"
    "或 EDINET 的数据（年薪等，需免费密钥），也可以导入文件。",
)


def _limit(limit: Limit) -> Phrase:
    unit = MEASURES[limit.metric].unit
    value = amount(Figure(metric=limit.metric, value=limit.value, unit=unit, source="", source_id="", date=""))
    said = _SIDES[limit.side, limit.strict].format(metric=METRICS[limit.metric], amount=value)
    return _TAKEN.format(limit=said, words=limit.vague) if limit.vague else said


def place(prefecture: str) -> Phrase:
    return PREFECTURES.get(prefecture) or Phrase.same(prefecture)


def criteria(query: Query) -> list[Phrase]:
    lists = {
        Phrase("業種：{names}", "Industry: {names}", "行业：{names}"): [SECTORS[key].label for key in query.industries],
        Phrase("{names}以外", "Not in {names}", "{names}除外"): [
            *(SECTORS[key].label for key in query.not_industries),
            *map(place, query.not_prefectures),
        ],
        Phrase("本社：{names}", "Head office: {names}", "总部：{names}"): [*map(place, query.prefectures)],
    }
    said = [label.format(names=joined(names)) for label, names in lists.items() if names]
    among = [_AMONG.format(count=len(query.among))] * bool(query.among)
    return [*among, *said, *(NAMES[each] for each in query.only), *map(_limit, query.limits)]


def understood(query: Query) -> list[Phrase]:
    listed = joined(criteria(query), _SEMICOLON) if criteria(query) else Phrase("指定なし", "none", "不限")
    return [
        Phrase("条件：{listed}。", "Criteria: {listed}.", "条件：{listed}。").format(listed=listed),
        *not_applied(query),
    ]


def not_applied(query: Query) -> list[Phrase]:
    quoted = [Phrase("「{words}」", "“{words}”", "“{words}”").format(words=words) for words in query.not_applied]
    return [_NOT_APPLIED.format(words=joined(quoted))] * bool(quoted)


def outcome(asked: Criteria, found: Matches, offset: int) -> list[Phrase]:
    if not found.total:
        hints = [_WITHOUT.format(name=NAMES[name], count=count) for name, count in found.near.items()]
        none = Phrase(
            "条件に合う会社は見つかりませんでした。", "I found no company that meets them.", "没有找到符合条件的公司。"
        )
        return [
            none,
            *[Phrase("{hints}です。", "There are {hints}.", "{hints}。").format(hints=joined(hints))] * bool(hints),
        ]
    metric, descending = asked.order
    way = _WAYS.get(MEASURES[metric].unit, ("低い", "高い", "低", "高"))
    ja, zh, other, en = way[descending], way[2 + descending], way[3 - descending], ("lowest", "highest")[descending]
    order = Phrase(f"{{metric}}の{ja}順", f"{{metric}}, {en} first", f"按{{metric}}从{zh}到{other}")
    ranked = found.unsorted < found.total
    if not ranked:
        order = Phrase("順不同", "in no order, for lack of figures", "缺少数字，未排序")
    if found.total == 1:
        text = Phrase("1社が該当します：{names}。", "One match: {names}", "只有1家符合：{names}。")
    elif len(found.companies) > 1:
        text = _TOTAL + Phrase(
            "{first}〜{last}番目（{order}）：{names}。",
            "Nos. {first} to {last} ({order}): {names}",
            "第{first}至{last}家（{order}）：{names}。",
        )
    elif ranked and not offset:
        text = _TOTAL + Phrase(
            f"{{metric}}が最も{ja}のは{{names}}です。",
            f"{{metric}} is {en} at {{names}}",
            f"{{metric}}最{zh}的是{{names}}。",
        )
    else:
        text = _TOTAL + Phrase(
            "{first}番目（{order}）：{names}。", "No. {first} ({order}): {names}", "第{first}家（{order}）：{names}。"
        )
    said = text.format(
        total=found.total,
        first=offset + 1,
        last=offset + len(found.companies),
        metric=METRICS[metric],
        order=order.format(metric=METRICS[metric]),
        names=joined(map(named, found.companies[:3])) + _others(len(found.companies) - 3),
    )
    unranked = _UNRANKED.format(count=found.unsorted, metric=METRICS[metric])
    return [said, *[unranked] * bool(asked.among and ranked and found.unsorted)]


def _others(count: int) -> Phrase:
    return Phrase("ほか{count}社", "and {count} more.", "等").format(count=count) if count > 0 else Phrase.same("")


def left_out(found: Matches) -> list[Phrase]:
    if not found.left_out:
        return []
    parts = [
        Phrase("{name} {count:,}社", "{name}: {count:,}", "{name} {count:,}家").format(name=NAMES[name], count=count)
        for name, count in found.lacking.items()
    ]
    said = Phrase(
        "データがなく判定できない{count:,}社は除きました（{parts}）。",
        "Left out for lack of a figure: {count:,} ({parts}).",
        "另有{count:,}家因缺少数据而未列入（{parts}）。",
    ).format(count=found.left_out, parts=joined(parts, Phrase("、", "; ", "、")))
    doubted = Phrase(
        "うち{count:,}社は疑わしい値（残業0時間、または一部の社員区分だけの数字）です。",
        "Of those, {count:,} gave a doubtful one: 0 hours of overtime, or one staff group's.",
        "其中{count:,}家的数字存疑（加班0小时，或只涵盖某一类员工）。",
    ).format(count=found.doubtful)
    return [said + doubted if found.doubtful else said]


def get_data(metrics: list[str]) -> Phrase:
    return _GET_DATA.format(metrics=joined(METRICS[metric] for metric in metrics))


def cautions(found: Matches) -> list[Phrase]:
    figures = [figure for company in found.companies for figure in company.figures.values()]
    sources = joined(SOURCES[source] for source in dict.fromkeys(figure.source_id for figure in figures))
    said = [Phrase("出典：{sources}。", "Sources: {sources}.", "来源：{sources}。").format(sources=sources)] * bool(
        figures
    )
    said += [ALL_STAFF] * any(figure.metric == "average_salary" and not figure.own for figure in figures)
    holdings = Phrase(
        "持株会社の数字は本体の社員だけのものです。",
        "A holding company's figures cover the parent's own staff only.",
        "控股公司的数字只涵盖母公司的员工。",
    )
    said += [holdings] * any(company.holding and company.figures for company in found.companies)
    return [joined(said, Phrase("", " ", ""))] * bool(said)


def in_words(data: Mapping[str, Any]) -> str:
    rows = []
    for item in data.get("companies") or ():
        company = Match.model_validate(item)
        about = [term(company.industry).en, place(company.prefecture).en, HOLDING.en * company.holding]
        figures = "; ".join(figure_line(figure).en for figure in company.figures.values())
        rows.append(f"{item['position']}. {company.name} ({', '.join(filter(None, about))}) {figures}")
    return "\n".join(rows)
