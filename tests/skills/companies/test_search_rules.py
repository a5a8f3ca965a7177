"""A search as the rules read it, and as code checks the model's reading."""

import random

import pytest

from agent.reading.envelope import Misread
from agent.skills.companies.search import rules
from agent.skills.companies.search.places import PREFECTURES
from agent.skills.companies.search.query import Query
from agent.skills.companies.search.reading import Request, checked
from mcp_server.companies.prefectures import prefecture_of
from mcp_server.companies.registry import registry

SIGNS = {("min", True): ">", ("min", False): ">=", ("max", True): "<", ("max", False): "<="}


def brief(query):
    limits = [f"{x.metric.split('_')[-1]}{SIGNS[x.side, x.strict]}{x.value:.0f}" for x in query.limits]
    unwanted = [f"-{each}" for each in (*query.not_industries, *query.not_prefectures)]
    order = [f"{query.sort}{'↓' if query.descending else '↑'}"] * bool(query.sort)
    return " ".join([*query.industries, *query.prefectures, *unwanted, *sorted(limits), *order])


def after(*texts):
    query = Query()
    for text in texts:
        query = query.changed(rules.read(text).change)
    return query


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("IT companies with pay over 7M yen and little overtime", "it hours<20 salary>7000000"),
        ("年収七百万以上で残業が多くないIT企業", "it hours<20 salary>=7000000"),
        ("每月加班不超过二十小时、年薪超过700万日元的制造业公司", "manufacturing hours<=20 salary>7000000"),
        ("京都の食品メーカーで年収600〜800万", "food 京都府 salary<=8000000 salary>=6000000"),
        ("東京都の会社で年収1千200万超", "東京都 salary>12000000"),
        (
            "firms between 6 and 8 million, no more than 15 hours of overtime",
            "hours<=15 salary<=8000000 salary>=6000000",
        ),
        ("companies with 1,000+ employees and paid leave above 70%", "employees>=1000 rate>70"),
        ("banks outside Tokyo or Osaka", "banking -東京都 -大阪府"),
        ("不加班的公司", "hours<5"),
        ("highest paying pharma companies", "pharma average_salary↓"),
        ("残業が少ない順に", "overtime_hours↑"),
    ],
)
def test_criteria(text, expected):
    assert (brief(after(text)), rules.read(text).plain) == (expected, True)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("only in Kobe", "it 兵庫県 hours<20 salary>=7000000"),
        ("京都も", "it 大阪府 京都府 hours<20 salary>=7000000"),
        ("lower the pay to 6M", "it 大阪府 hours<20 salary>=6000000"),
        ("pay under 5M", "it 大阪府 hours<20 salary<5000000"),
        ("残業はもう少し多くてもいい", "it 大阪府 hours<25 salary>=7000000"),
        ("even less overtime", "it 大阪府 hours<15 salary>=7000000"),
        ("去掉加班条件", "it 大阪府 salary>=7000000"),
        ("anywhere", "it hours<20 salary>=7000000"),
        ("福岡の銀行を探して、会社の一覧", "banking 福岡県"),
    ],
)
def test_a_second_message_changes_the_search(text, expected):
    assert brief(after("大阪のIT企業で年収700万以上、残業少なめ", text)) == expected


@pytest.mark.parametrize(
    ("text", "unused"),
    [
        ("companies in Tokyo that sponsor visas", "sponsor visas"),
        ("companies paying over $80,000", "paying over $80,000"),
        ("年薪20万元以上的公司", "年薪20万元以上"),
        ("companies with overtime under 2 hours a day", "overtime under 2 hours"),
    ],
)
def test_what_cannot_be_searched_on_is_named(text, unused):
    assert (after(text).not_applied[0], after(text).limits) == (unused, [])


def test_any_mix_of_words_is_read_and_only_the_users_words_are_quoted():
    words = "年収 残業 700万 七百 万 7.5M 20h 0 % 以上 not 〜 between IT 大阪 top 3 二十 社 順 少ない İ ¥ $ 十十 ,"
    rng = random.Random(13)
    for _ in range(400):
        text = rng.choice(["", " "]).join(rng.choices(words.split(), k=rng.randint(1, 9)))
        query = after(text, text)
        assert query.criteria().shown and all(each in text for each in query.not_applied)


def test_the_model_points_and_code_reads_the_amount():
    said = ["i don't want to do more than 15 hours, somewhere round kansai or shanghai"]
    limit = {"metric": "overtime_hours", "side": "max", "words": "15 hours"}
    change = checked(Request(limits=[limit], prefectures=["Kyoto", "Shanghai"]), said)
    assert (brief(Query().changed(change)), change.not_applied) == ("京都府 hours<=15", ["Shanghai"])
    with pytest.raises(Misread):
        checked(Request(limits=[limit | {"words": "5 hours"}]), said)


def test_nearly_every_listed_company_has_a_prefecture():
    found = [prefecture_of(employer.address) for employer in registry().by_ticker.values()]
    assert set(found) - {""} <= PREFECTURES.keys() and found.count("") < len(found) / 100
    assert [prefecture_of(each) for each in ("大阪市北区梅田", "北区王子", "府中市目崎町")] == [
        "大阪府",
        "東京都",
        "広島県",
    ]
