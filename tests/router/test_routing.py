import asyncio
import os

import pytest
from hypothesis import given
from hypothesis import strategies as st

from agent.models.embeddings import Embedder
from agent.router import Router, classifier
from agent.router import router as routing
from agent.router.wording import is_bare, read_answer, without_declined
from agent.settings import Settings
from agent.skill import Hint

TALK, MUSIC, KADAI = "talk", "music.recommend", "kadai.reminder"
RATING, COMPARISON = "company.rating", "company.comparison"
RESEARCH, INTERVIEW = "knowledge.research", "interview.practice"

UNSEEN = {
    TALK: ["今日は友達と公園を散歩しました", "你好", "I feel a bit sad tonight", "記憶力がなくて困る", "🙂", "..."],
    MUSIC: ["落ち着く曲をかけて", "播放一首安静的歌", "play a song for a road trip"],
    KADAI: ["歴史のレポートは木曜までに提出", "化学作业周三截止", "remind me to pay the gas bill"],
    RATING: ["クボタの平均年収を教えて", "夏普的待遇怎么样", "what's it like to work at Epson"],
    COMPARISON: ["マツダとスズキを比較して", "佳能和尼康哪个好", "compare Sharp and Casio"],
    RESEARCH: ["地熱発電について調べて", "查一下冲绳的人口", "look up the history of sumo"],
    INTERVIEW: ["面接を練習させて", "我想做模拟面试", "can we do a mock interview"],
}
NEWCOMERS = {
    "dice": (
        ["サイコロを振って", "roll a die", "掷骰子"],
        ["サイコロ振ってください", "roll a die for me", "帮我掷骰子"],
    ),
    "weather": (
        [
            "明日の天気は？",
            "東京の天気予報を教えて",
            "明天天气怎么样",
            "what's the weather tomorrow",
            "will it rain today",
        ],
        ["大阪の明日の天気を教えて", "週末の天気予報は？", "北京明天天气怎么样", "what's the weather in Kyoto"],
    ),
}


async def misrouted(router, turn, expected):
    routes = [(text, intent, await router.route(turn(text))) for intent, texts in expected.items() for text in texts]
    return [(text, route.intent) for text, intent, route in routes if route.intent != intent]


async def test_each_skill_is_reached_in_three_languages(router, turn):
    assert await misrouted(router, turn, UNSEEN) == []
    route = await router.route(turn("落ち着く曲をかけて"))
    assert (route.decided_by, next(iter(route.scores))) == ("classifier", MUSIC)
    assert sum(route.scores.values()) == pytest.approx(1, abs=0.01)
    assert "example" in route.reason


async def test_a_skill_with_few_examples_wins_its_own_and_steals_none(skills, skill, no_embedder, turn):
    router = Router([*skills, *(skill(name, *examples) for name, (examples, _) in NEWCOMERS.items())], no_embedder)
    theirs = {name: [*examples, *unseen] for name, (examples, unseen) in NEWCOMERS.items()}
    assert await misrouted(router, turn, UNSEEN | theirs) == []


async def test_a_declined_skill_is_not_the_one_chosen(router, turn):
    expected = {KADAI: ["曲はいいから、締め切りを見せて"], RESEARCH: ["No more songs, look up the history of sumo"]}
    assert await misrouted(router, turn, expected) == []


async def test_a_request_at_the_end_of_a_long_message_is_read(router, turn):
    assert (await router.route(turn("ー" * 19_000 + "地熱発電について調べて"))).intent == RESEARCH


@pytest.mark.parametrize(
    ("intent", "replies"),
    [
        (
            MUSIC,
            [
                "うん",
                "うん！お願い",
                "はい、お願いします",
                "いいね",
                "ぜひ聴きたいです",
                "じゃあお願い",
                "好",
                "好啊好啊",
            ],
        ),
        (
            MUSIC,
            ["嗯，来一首吧", "yes please", "Sure, why not", "ok", "yeah something calm", "👍", "うん、明るいのがいい"],
        ),
        (
            TALK,
            ["いや、いい", "ううん、大丈夫", "いいです", "今はいいや", "不用了，谢谢", "算了", "no thanks", "not now"],
        ),
        (
            TALK,
            ["実は彼女と別れたんだ", "好累", "I just miss my family", "ありがとう", "no music, I just want to talk"],
        ),
        (
            KADAI,
            [
                "それより今週の課題を見せて",
                "うん、でもその前に締め切りを見せて",
                "no, show my deadlines",
                "木曜までに化学のレポート",
            ],
        ),
    ],
)
async def test_replies_to_an_offer(router, turn, intent, replies):
    routes = {text: await router.route(turn(text, MUSIC, after=TALK)) for text in replies}
    assert {text: route.intent for text, route in routes.items() if route.intent != intent} == {}


@pytest.mark.parametrize(
    ("asker", "intent", "replies"),
    [
        (
            KADAI,
            KADAI,
            ["金曜日", "あした", "来週の月曜です", "1月5日の17時まで", "下周三", "next Friday", "いや、木曜", "3"],
        ),
        (KADAI, KADAI, ["たぶん来週の水曜だったと思う", "it's on Friday I think", "今日中"]),
        (KADAI, TALK, ["やっぱりいい", "やめておきます", "never mind", "算了吧", "こんにちは"]),
        (KADAI, MUSIC, ["落ち着く曲をかけて", "play some jazz", "来首歌"]),
        (
            RATING,
            RATING,
            ["三菱商事", "三菱電機のほうです", "2番", "the second one", "第一个", "no, Mitsubishi Motors"],
        ),
        (COMPARISON, COMPARISON, ["ソニー", "いすゞ", "ホンダと日産", "丰田", "Sony", "じゃあ楽天で"]),
        (COMPARISON, RESEARCH, ["地熱発電について調べて"]),
        (RATING, KADAI, ["課題一覧", "木曜までに化学のレポート", "化学作业ddl是周三", "what's due this week"]),
    ],
)
async def test_replies_to_a_question(router, turn, asker, intent, replies):
    routes = {text: await router.route(turn(text, asker)) for text in replies}
    assert {text: route.intent for text, route in routes.items() if route.intent != intent} == {}


async def test_a_yes_that_nobody_waits_for_is_talk(router, turn):
    assert (await router.route(turn("うん"))).intent == TALK
    assert (await router.route(turn("うん", "a.removed.skill"))).intent == TALK


def hinting(weight):
    async def hint(_):
        return Hint(weight, "It knows better.")

    return hint


async def test_a_hint_of_one_decides_and_a_small_one_does_not(skill, no_embedder, turn):
    def with_hint(weight):
        return Router(
            [skill("a", "red apple", fallback=True), skill("b", "blue sea", hint=hinting(weight))], no_embedder
        )

    assert (await with_hint(0.2).route(turn("red apple"))).intent == "a"
    for text, awaited in (("red apple", None), ("no", "b"), ("yes", "a")):
        route = await with_hint(1).route(turn(text, awaited))
        assert (route.intent, route.decided_by, route.reason) == ("b", "context", "It knows better.")


async def test_a_hint_that_fails_or_hangs_is_ignored(skill, no_embedder, turn, monkeypatch):
    async def fails(_):
        raise KeyError("a bug")

    monkeypatch.setattr(routing, "HINT_SECONDS", 0.01)
    hangs = skill("b", "blue sea", hint=lambda _: asyncio.Event().wait())
    router = Router([skill("a", "red apple", hint=fails), hangs, skill("c", hint=hinting(float("nan")))], no_embedder)
    assert (await router.route(turn("blue sea"))).intent == "b"


async def test_training_is_cached_by_content_and_a_damaged_cache_is_rebuilt(skill, turn, tmp_path, monkeypatch):
    trainings, train = [], classifier.Classifier._train
    monkeypatch.setattr(classifier.Classifier, "_train", lambda self: trainings.append(1) or train(self))

    async def start(example):
        embedder = Embedder(Settings({"MADOGUCHI_CACHE": str(tmp_path)}))
        router = Router([skill("a", "red apple", fallback=True), skill("b", example)], embedder)
        assert (await router.route(turn(example))).intent == "b"
        return len(trainings)

    assert [await start("blue sea"), await start("blue sea"), await start("green hill")] == [1, 1, 2]
    for file in (tmp_path / "router").iterdir():
        file.write_bytes(file.read_bytes()[:50])
    assert await start("blue sea") == 3


async def test_embeddings_carry_a_skill_into_another_language_and_may_go_away(skill, turn):
    embedder = Embedder(Settings({**os.environ, "MADOGUCHI_EMBEDDINGS": "on"}))
    chat = skill("chat", "hello", "how are you", "thank you", fallback=True)
    router = Router([chat, skill("weather", "will it rain", "weather forecast", "is it sunny")], embedder)
    try:
        embedder.start()
        await asyncio.to_thread(router.warm)
        if not router.uses_embeddings:
            pytest.skip(embedder.problem.en)
        assert (await router.route(turn("明日は雨ですか"))).intent == "weather"
    finally:
        embedder.close()
    assert (await router.route(turn("明日は雨ですか"))).intent == "chat"
    assert (await router.route(turn("will it rain"))).intent == "weather"


WORDS = st.sampled_from(
    ["うん", "いや", "好", "不", "no", "yes", "、", " ", "!", "ー", "曲はいいから", "別", "\n", "金曜"]
)


@given(st.one_of(st.text(), st.lists(WORDS, max_size=30).map("".join)))
def test_any_text_can_be_read(text):
    answer = read_answer(text)
    assert answer.stance in ("yes", "no", None)
    assert not is_bare(answer.rest) or answer.rest
    assert bool(without_declined(text)) == bool(text)
