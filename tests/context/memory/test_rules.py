import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from agent.context.memory.rules import LONGEST_FACT, asks_to_forget, statements, topics_asked


def topics(text):
    return {statement.topic for statement in statements(text)}


@pytest.mark.parametrize(
    ("topic", "sayings"),
    [
        (
            "name",
            [
                "My name is Li Wei.",
                "Call me Sam",
                "はじめまして、グエンと申します。",
                "私の名前はアンです",
                "你好，我叫王芳。",
            ],
        ),
        (
            "study",
            ["I study economics", "i’m majoring in CS", "I switched my major to law.", "経済学を専攻しています。"],
        ),
        (
            "study",
            [
                "大学で心理学を勉強しています",
                "専攻を法学に変えました",
                "我的专业是经济学",
                "我是学计算机的",
                "我转专业了",
            ],
        ),
        (
            "study",
            ["I study economics, what jobs would suit me?", "経済学を専攻していますが、どんな仕事がいいですか？"],
        ),
        ("home", ["I live in Kobe.", "Actually, I moved to Osaka last week", "I don't live in Kobe anymore"]),
        ("home", ["今は京都に住んでいます", "先月、大阪に引っ越しました。", "我住在东京", "我搬到大阪了"]),
        ("origin", ["I'm from Vietnam!", "ベトナムから来ました。", "出身は上海です", "我来自成都", "我是台湾人"]),
        ("school", ["I go to Waseda University", "早稲田大学に通っています", "我在京都大学读书"]),
        (
            "work",
            ["I work part-time at a bakery", "コンビニでバイトしています", "バイトを辞めました", "我在便利店打工"],
        ),
        ("name", ["Hi, I'm Ken.", "はじめまして、リンです。"]),
        ("origin", ["Hello, I'm Korean."]),
        ("birthday", ["覚えておいて私の誕生日は3月3日です"]),
        ("age", ["I am 22 years old", "２２歳です", "我今年22岁"]),
        ("jlpt", ["I passed N2", "N2に合格しました！", "我通过了N2"]),
        ("goal", ["My dream is to open a cafe", "将来は通訳になりたいです", "我的梦想是当翻译"]),
        ("allergy:peanut", ["I'm allergic to peanuts", "I have a peanut allergy"]),
        ("likes:coffe", ["I love coffee", "I don't like coffee anymore"]),
        ("likes:納豆", ["私は納豆が好きです", "納豆はもう好きじゃない"]),
        ("likes:猫", ["猫が大好きです", "我很喜欢猫", "我不喜欢猫了"]),
        ("favourite:food", ["My favorite food is ramen", "my favourite food is now sushi"]),
        ("detail:locker number", ["My locker number is 41.", "Remember: the locker number is 52"]),
        (
            "detail:学籍番号",
            ["覚えておいて、学籍番号はA123です", "私の学籍番号はB456です。", "学籍番号を覚えておいて。C7です。"],
        ),
        ("detail:猫の名前", ["猫の名前はタマです"]),
    ],
)
def test_each_way_of_saying_it_lands_on_one_topic(topic, sayings):
    assert {saying: topics(saying) for saying in sayings} == {saying: {topic} for saying in sayings}


@pytest.mark.parametrize(
    ("message", "kept"),
    [
        ("Remember that the bins go out on Tuesday.", "the bins go out on Tuesday"),
        ("Could you remember that my sister lives in Nara?", "my sister lives in Nara"),
        ("覚えておいて…ゴミの日は火曜日", "ゴミの日は火曜日"),
        ("ゴミの日は火曜日だって覚えておいてね", "ゴミの日は火曜日だ"),
        ("鍵は青い箱の中です。覚えておいて。", "鍵は青い箱の中です"),
        ("请记住：周二扔垃圾", "周二扔垃圾"),
    ],
)
def test_what_the_user_asks_us_to_remember_is_kept_as_typed(message, kept):
    assert [statement.text for statement in statements(message)] == [kept]


@pytest.mark.parametrize(
    ("message", "expected"),
    [
        ("I live in Kobe and study law.", {"home": "I live in Kobe", "study": "I study law"}),
        ("我叫李明，来自上海，现在住在东京。", {"name": "我叫李明", "origin": "我来自上海", "home": "我现在住在东京"}),
        ("姉は東京に住んでいますが、私は仙台に住んでいます。", {"home": "私は仙台に住んでいます"}),
    ],
)
def test_a_fact_holds_its_own_clause_only(message, expected):
    assert {statement.topic: statement.text for statement in statements(message)} == expected


@pytest.mark.parametrize(
    "message",
    [
        "Where do I live?",
        "do you remember what I study",
        "Remember when I told you about Kobe?",
        "If I live in Tokyo, rent will be high.",
        "My brother lives in Osaka and works at a bank.",
        'How do you say "I live in Paris" in Japanese?',
        "Translate this:\nI live in Paris. My name is Jean.",
        "I'm studying for tomorrow's exam",
        "I study every day",
        "I study Japanese",
        "I like it!",
        "Hi, I'm tired.",
        "I used to live in Sendai",
        "My room is so cold",
        "私はどこに住んでいますか",
        "私の専攻を覚えていますか？",
        "僕が飲めないのは、知ってる？",
        "私が食べられないもの、覚えてる？",
        "友達は、大阪に住んでいます。",
        "田中さんの専攻は物理学です",
        "東京に住みたいです",
        "昔は札幌に住んでいました",
        "「東京に住んでいます」は正しいですか",
        "今日は数学を勉強しています",
        "駅から来ました",
        "この曲が好きです",
        "我住在哪里",
        "我叫什么名字",
        "我朋友很厉害，住在东京",
        "如果我住在大阪就好了",
        "我叫了外卖",
        "我记住了",
    ],
)
def test_questions_other_people_and_passing_remarks_are_no_facts(message):
    assert statements(message) == []


PIECES = [
    "I live in ",
    "my ",
    " is ",
    "覚えておいて",
    "remember ",
    "、",
    "。",
    "我",
    "叫",
    "「",
    "」",
    "が好き",
    "?",
    "\n",
    "\0",
]


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=8), max_size=12).map("".join))
def test_any_text_gives_storable_statements(message):
    found = statements(message)
    assert len({statement.topic for statement in found}) == len(found)
    assert all(0 < len(each.text) <= LONGEST_FACT and len(each.topic) <= 128 for each in found)


@pytest.mark.parametrize(
    ("question", "topic"),
    [
        ("Do you remember my name?", "name"),
        ("名前覚えてる？", "name"),
        ("我学什么专业来着", "study"),
        ("私はどこに住んでいますか", "home"),
        ("出身はどこだっけ", "origin"),
        ("what are my hobbies", "hobby"),
        ("What's my cat's name?", None),
        ("私の猫の名前は何ですか", None),
        ("趣味は何ですか", None),
        ("Where do I work out in Tokyo?", None),
        ("How do I say what's my name", None),
    ],
)
def test_the_topic_that_a_question_asks_for(question, topic):
    assert topics_asked(question) == ({topic} if topic else set())


@pytest.mark.parametrize(
    ("said", "name"),
    [
        ("こんにちは、グエンです。", "グエンです"),
        ("はじめまして、王です", "王です"),
        ("はじめまして、留学生です", None),
    ],
)
def test_a_name_after_a_greeting(said, name):
    assert {found.topic: found.text for found in statements(said)}.get("name") == name


def test_what_describes_somebody_else_or_is_to_be_forgotten_is_no_fact():
    for text in ("my roommate is N1", "My landlord is angry", "我的室友是N1", "卵アレルギーがあることは忘れて"):
        assert not topics(text), text
    assert topics("My roommate is Ken") and topics("my advisor is prof tanaka")


@pytest.mark.parametrize(
    "text", ["forget it", "I always forget my keys", "出すの忘れて", "don't forget that I am vegan"]
)
def test_other_forgetting_is_no_wish_to_forget(text):
    assert not asks_to_forget(text)
