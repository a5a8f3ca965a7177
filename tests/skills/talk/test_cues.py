from types import SimpleNamespace

import pytest

from agent.japanese.simplify import simplify
from agent.skills.talk import cues, practice

NO_EMBEDDINGS = SimpleNamespace(embed=lambda texts: None)


@pytest.mark.parametrize(
    ("feeling", "texts"),
    [
        (
            "sad",
            [
                "面接に落ちて悲しい",
                "最近落ち込んでいます",
                "I'm feeling really down",
                "今天心情不好",
                "我不开心",
                "I'm not happy",
            ],
        ),
        (
            "tired",
            ["バイトで疲れました", "so exhausted today", "今天好累啊", "楽しかったけど疲れた", "疲れてしまいました"],
        ),
        ("lonely", ["一人で寂しいです", "I miss my family", "有点想家", "寂しくてたまらない"]),
        ("anxious", ["明日の発表が不安です", "I'm nervous", "压力好大"]),
        ("happy", ["合格しました！", "疲れたけど楽しかった", "太开心了"]),
        (
            "neutral",
            ["全然疲れていません", "悲しくないです", "I'm not tired", "我不累", "お疲れ様です", "辛いカレーが好き"],
        ),
        (
            "neutral",
            ["「寂しい」はどういう意味ですか", "Are you tired?", "积累经验", "I'm down for ramen", "悲しい映画を見た"],
        ),
    ],
)
def test_emotion(feeling, texts):
    assert {text: cues.emotion(text) for text in texts} == dict.fromkeys(texts, feeling)


@pytest.mark.parametrize(
    ("cue", "yes", "no"),
    [
        (
            cues.wants_easier,
            "easier, please|Can you say that more simply?|Simpler Japanese please!"
            "|もっと簡単に言ってください|やさしい日本語でお願いします"
            "|難しいです。もう少し簡単にして|请说简单一点|能不能再简单点？|太难了，听不懂"
            "|I don't understand, could you make it easier?",
            "Kanji is easier than grammar|簡単に作れる料理が好き|テストは簡単でした|推荐一首简单的歌",
        ),
        (
            cues.is_request,
            "敬語を教えて|この文を英語に訳してください。|帮我写一封邮件|Translate this: 雨です|I'm stuck. Please help",
            "はじめまして。|よろしくお願いします|本を読んで、寝ました|朋友请我吃饭|I write every day|今日は疲れて",
        ),
        (
            cues.wants_quiz,
            "クイズを出して|ノートから3問出して|Quiz me on my words|give me a short quiz|出几道题考考我",
            "I have a quiz tomorrow|クイズ番組が好きです|明天有测验|先生に問題を出してもらいました",
        ),
        (
            cues.asks_to_remember,
            "覚えておいて：私は卵アレルギーです|Please remember that I'm vegetarian|请记住我不吃辣",
            "私の名前、覚えてる？|Do you remember my name?|remember to buy milk|漢字を覚えています",
        ),
    ],
)
def test_cues(cue, yes, no):
    assert [text for text in yes.split("|") if not cue(text)] == []
    assert [text for text in no.split("|") if cue(text)] == []


@pytest.mark.parametrize(
    ("text", "topic"),
    [
        ("昨日ラーメンを食べました", "food"),
        ("My cat is asleep", "animals"),
        ("周末去京都旅游了", "travel"),
        ("日本語の勉強は楽しい", "japanese"),
        ("I need to catch up", None),
    ],
)
def test_keywords_find_the_topic(text, topic):
    assert practice.nearest_topic(text, NO_EMBEDDINGS) == topic


def test_the_bank_has_every_topic_at_every_level_and_no_question_twice():
    questions = [question for topic in practice.topics().values() for question in topic.questions]
    assert all({q.level for q in topic.questions} == set(practice.LEVELS) for topic in practice.topics().values())
    assert all(practice.question_in(f"はい。{q.text.ja}") == q and q.text.en and q.text.zh for q in questions)


@pytest.mark.parametrize("level", practice.LEVELS)
def test_questions_start_on_topic_and_level_and_never_repeat(level):
    asked, seen = {}, []
    while question := practice.next_question("food", level, asked, "thread"):
        asked.setdefault(question.topic, []).append(question.place)
        seen.append(question)
    assert (seen[0].topic, seen[0].level) == ("food", level)
    assert len({question.text.ja for question in seen}) == len(seen) >= 60
    assert min(question.level for question in seen) == level


def test_simplify_swaps_formal_words_and_keeps_facts():
    assert simplify("本日17時までに資料をご覧ください。") == "今日17時までに 資料を 見てください。"
    assert simplify("日本日記を読んでいます") == "日本日記を 読んでいます"
