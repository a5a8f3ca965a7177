import re
from itertools import pairwise
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mcp_server.companies import mentions, registry
from mcp_server.companies.names import resolve


@pytest.fixture(scope="module", autouse=True)
def empty_database(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("MADOGUCHI_HOME", str(tmp_path_factory.mktemp("names")))
        patch.delenv("MADOGUCHI_DATABASE_URL", raising=False)
        yield


@pytest.mark.parametrize(
    ("names", "ticker"),
    [
        ("トヨタ|丰田|豐田|TOYOTA|ﾄﾖﾀ|とよた|7203|E02144|トヨタ自動車(株)|Toyota Motor Corporation", "7203"),
        ("ユニクロ|优衣库|uniqlo|ファーストリテイリング", "9983"),
        ("楽天|乐天|Rakuten|楽天HD", "4755"),
        ("楽天銀行|乐天银行", "5838"),
        ("日立|Hitachi, Ltd.|株式会社　日立製作所", "6501"),
        ("ホンダ|本田", "7267"),
        ("三菱电机|ミツビシデンキ", "6503"),
        ("ソフトバンク株式会社", "9434"),
        ("株式会社ヤマト", "1967"),
    ],
)
def test_a_name_resolves_however_it_is_written(names, ticker):
    assert {name: resolve("u", name).employer.ticker for name in names.split("|")} == dict.fromkeys(
        names.split("|"), ticker
    )


@pytest.mark.parametrize("name", ["三菱", "JR", "ソフトバンク", "トヨダ自動車", "Zoom"])
def test_a_doubtful_name_gives_candidates_that_each_resolve_to_themselves(name):
    found = resolve("u", name)
    assert found.employer is None
    assert found.candidates
    assert [resolve("u", candidate.name).employer for candidate in found.candidates] == list(found.candidates)


def test_every_ticker_in_the_alias_table_is_listed():
    text = (Path(registry.__file__).with_name("data") / "aliases.txt").read_text("utf-8")
    tickers = set(re.findall(r"(?m)^(\d{3}\w) ", text))
    assert len(tickers) > 200
    assert tickers <= registry.registry().by_ticker.keys()


@pytest.mark.parametrize(
    ("text", "written"),
    [
        ("日立と日立建機を比べて", ["日立", "日立建機"]),
        ("楽天カードってどう？", ["楽天カード"]),
        ("来週協和キリンの面接", ["協和キリン"]),
        ("パナソニックHDの年収は", ["パナソニックHD"]),
        ("東京トヨタの残業", ["東京トヨタ"]),
        ("パナマの話。明治時代の本", []),
        ("给我比较一下索尼、任天堂和乐天", ["索尼", "任天堂", "乐天"]),
        ("Is Quuxly a good place to work?", ["Quuxly"]),
        ("Compare Sony, Toyota and Quuxly", ["Sony", "Toyota", "Quuxly"]),
        ("株式会社あおぞら商事ってどんな会社？", ["株式会社あおぞら商事"]),
        ("2027卒で、年収は1301万円です", []),
        ("7203の評価", ["7203"]),
        ("外国人でも働きやすい会社を教えて", []),
        ("この会社の将来性はどう？", []),
    ],
)
def test_names_are_found_whole_inside_a_sentence(text, written):
    assert [mention.text for mention in mentions.find("u", text, guess=True)] == written


@settings(max_examples=150)
@given(
    st.lists(st.sampled_from([*"のとは、? (社)Aあ一ー7", "トヨタ", "株式会社", "Sony", "年収", "和", "\n"])).map(
        "".join
    )
)
def test_mentions_are_separate_pieces_of_the_text(text):
    found = mentions.find("u", text, guess=True)
    assert all(mention.text == text[mention.start : mention.end] != "" for mention in found)
    assert all(a.end <= b.start for a, b in pairwise(found))


@pytest.mark.parametrize(
    "text",
    [
        "{日立造船}の年収",
        "{京王百貨店}ってどう",
        "{楽天Edy}は",
        "{武田塾}の評判",
        "{索尼互娱}的待遇",
        "Is {Canon Medical} good?",
    ],
)
def test_a_longer_name_is_never_silently_the_company_it_begins_with(text):
    before, name, after = re.split("[{}]", text)
    (found,) = mentions.find("u", before + name + after, guess=True)
    assert (found.text, found.resolution.employer, found.related) == (name, None, True)
    assert found.resolution.candidates


@pytest.mark.parametrize(
    ("text", "written"),
    [
        ("ソニー希望です。トヨタ研究職の年収", ["ソニー", "トヨタ"]),
        ("トヨタ受けます", ["トヨタ"]),
        ("ソニーvs日立", ["ソニー", "日立"]),
        ("索尼任天堂哪个好", ["索尼", "任天堂"]),
        ("索尼程序员待遇怎么样", ["索尼"]),
        ("三菱银行的待遇", ["三菱银行"]),
        ("Sony Summer Internship", ["Sony"]),
        ("HISの評判は？", ["HIS"]),
        ("ソニーじゃなくてパナソニックについて", ["パナソニック"]),
        ("I meant Honda, not Toyota", ["Honda"]),
        ("山田商店は初任給22万5千円、残業は月30時間", ["山田商店"]),
    ],
)
def test_what_stands_beside_a_name_is_not_taken_for_one(text, written):
    assert [mention.text for mention in mentions.find("u", text, guess=True)] == written


@pytest.mark.parametrize(
    ("text", "written"),
    [
        ("ひかり商会は初任給25万円、残業は月20時間", ["ひかり商会"]),
        ("じゃあ、こだま電機の年収は？", ["こだま電機"]),
        ("ちなみにトヨタの年収は？", ["トヨタ"]),
    ],
)
def test_a_name_that_begins_in_hiragana_is_kept_whole(text, written):
    assert [mention.text for mention in mentions.find("local", text, guess=True)] == written
