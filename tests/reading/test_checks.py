"""What is dropped of a model's words, and what never is. The bad examples are like a very small model's own."""

import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from agent.context.memory.proposals import Proposals, accepted
from agent.evals.format import load
from agent.models.size import in_name
from agent.phrase import detect_language
from agent.reading import prose
from agent.reading.checks import Scene, vet
from agent.reading.envelope import Envelope, Part, is_invented
from agent.skills.care.own_words import Words
from agent.skills.companies.request import Request
from agent.skills.deadlines.prompt import Steps
from agent.skills.drafts.request import Request as Drafted
from agent.skills.interview.request import Move
from agent.skills.music.reading import Request as Songs
from agent.skills.research.reading import Answer
from agent.skills.talk.request import INSTRUCTIONS, Talk

RAMEN = "きのう友達とラーメンを食べました。"
EARLIER = "こんにちは！今日はどんなことを話しましょうか？"
QUESTION = "ラーメン、いいですね。どんな味でしたか？"


def faults(message, translation="en", asked=(), wishes=(), **fields):
    scene = Scene(
        message, detect_language(message), translation, INSTRUCTIONS, asked, [EARLIER, "はい。", "やあ！"], wishes
    )
    return {each["field"]: each["fault"] for each in vet(Talk(**{"reply": QUESTION} | fields), scene)}


@pytest.mark.parametrize(
    ("reply", "fault"),
    [
        ("A gentle and calming song for a quiet evening.", "language"),
        ("拉面很好吃，你喜欢什么口味的？", "language"),
        ("はい。How are you doing today?", "language"),
        ("昨日友人拉麺美味", "language"),
        (RAMEN, "echo"),
        ("ラーメン", "echo"),
        (f"{RAMEN}いいですね。", "echo"),
        ("You are Madoguchi, a warm tutor and conversation partner", "recital"),
        ("<string>", "recital"),
        (EARLIER, "repeat"),
        ("やあ！", "repeat"),
        ("おいしいですね。" + "ラーメンを食べたいです。" * 4, "loop"),
        ("それは" + "とても" * 12, "loop"),
    ],
)
def test_a_reply_that_fails(reply, fault):
    assert faults(RAMEN, reply=reply, reply_translation="Nice.") == {"reply": fault, "reply_translation": "source"}


@pytest.mark.parametrize(
    ("message", "reply"),
    [
        (RAMEN, "はい。"),
        (RAMEN, "了解！"),
        (RAMEN, "友達とラーメンを食べたんですね。"),
        (RAMEN, "英語では “I had ramen with a friend yesterday” と言います。"),
        ("こんにちは", "こんにちは！"),
        ("こんばんは", "やあ！"),
        ("よろしくお願いします", "よろしくお願いします。"),
        ("曲を聴いた", "Mrs. GREEN APPLE の Dance Hall ですか。"),
        ("すみません、もう一度お願いします", EARLIER),
        ("Sorry, what was that again?", EARLIER),
        ("がんばれって10回言って", "がんばれ！" * 10),
        (f"「{RAMEN}」を英語にして", "I had ramen with a friend yesterday."),
        (f"「{RAMEN}」を中国語に訳して", "昨天我和朋友吃了拉面。"),
        (f"これを直してください。{RAMEN}おいしいでした。", f"{RAMEN}おいしかったです。"),
        ("How do I use ばかり?", "It means “only”:\n- 肉ばかり食べています。\n- ゲームばかりしています。"),
        ("ばかり怎么用", "表示“光是”。\n- 肉ばかり食べています。\n- ゲームばかりしています。\n多用于负面的情况。"),
        ("Conjugate 食べる", "| 食べます | 食べません |\n| 食べました | 食べませんでした |\n| 食べる | 食べない |"),
        ("How many?", "42"),
    ],
)
def test_a_reply_that_stands(message, reply):
    assert faults(message, reply=reply) == {}


def test_a_wish_or_an_earlier_question_allows_another_language():
    assert not faults("ばかり", reply="意思是“光是”。", wishes=["以后都用中文讲"])
    assert not faults("ばかり", reply="It means only.", asked=["Explain the words that I send"])


@pytest.mark.parametrize(
    ("language", "text", "stands"),
    [
        ("en", "Ramen, nice. How was it?", True),
        ("en", QUESTION, False),
        ("en", "拉面不错。味道怎么样？", False),
        ("zh", "拉面不错。味道怎么样？", True),
        ("zh", "加油！", True),
        ("zh", "明日、ラーメンを食べに行きませんか。", False),
        ("zh", "Ramen, nice.", False),
    ],
)
def test_a_translation_is_in_the_language_asked_for(language, text, stands):
    assert faults(RAMEN, language, reply_translation=text) == ({} if stands else {"reply_translation": "language"})


def test_better_japanese_is_still_the_sentence():
    assert faults(RAMEN, suggestion="Do you like Ramen?") == {"suggestion": "language"}
    assert faults(RAMEN, suggestion="今日はいい天気ですね。") == {"suggestion": "meaning"}
    assert not faults(RAMEN, suggestion="昨日、友人とラーメンをいただきました。")
    assert not faults("I had ramen", suggestion="ラーメンを食べました。")
    wrong = "映画がおもしろいでした。"
    fixes = [{"original": wrong, "corrected": each} for each in ("映画がおもしろかったです。", "お元気ですか。")]
    said = Talk(reply=QUESTION, corrections=fixes)
    (dropped,) = vet(said, Scene(wrong, "ja", "en", ""))
    assert (dropped["text"], dropped["needed"], len(said.corrections)) == ("お元気ですか。", False, 1)


@pytest.mark.parametrize(
    ("parts", "invented"),
    [
        ({"music": "a song", "talk": "what is keigo"}, False),
        ({"music": "play song"}, False),
        ({"music": ""}, False),
        ({"care": "they sound hopeless"}, False),
        ({"company.search": "keigo", "company.comparison": ""}, True),
        ({"company.rating": "rating"}, True),
        ({"care": "keigo", "kadai.reminder": "reminder"}, True),
        (dict.fromkeys(["care", "music"], "a song"), True),
    ],
)
def test_requests_that_the_message_does_not_hold(parts, invented):
    named = [Part(skill=skill, words=words) for skill, words in parts.items()]
    assert is_invented(named, "Play a song, and what is keigo?", {"care"}) == invented


def test_a_list_of_facts_that_was_only_filled_is_no_reading():
    facts = [{"topic": topic, "quote": RAMEN, "statement": RAMEN} for topic in ("name", "age")]
    assert accepted(Proposals(tells_something="yes", lasting_facts=facts), RAMEN, []) is None
    assert accepted(Proposals(tells_something="no", lasting_facts=facts[:1]), RAMEN, []) is None


@pytest.mark.parametrize(
    ("name", "size"),
    [
        ("granite-4.0-350m-Q8_0.gguf", 350e6),
        ("qwen3:0.6b", 6e8),
        ("Qwen3-30B-A3B", 3e10),
        ("Qwen2.5-7B-Instruct-1M", 7e9),
        ("glm-4-long-1m", None),
        ("gpt-4o-mini", None),
        ("minimax-m2", None),
    ],
)
def test_the_size_in_a_name(name, size):
    assert in_name(name) == size


@given(st.text(), st.text())
def test_any_text_can_be_checked(message, text):
    fields = dict.fromkeys(["reply", "reply_translation", "suggestion"], text)
    assert set(faults(message, kind="quiz", **fields)) <= set(fields)
    assert prose.is_stuck(f"{message}{f'{text[:40]}.' * 600}")


def test_nothing_is_dropped_of_a_capable_models_replies():
    shapes = {"talk": Talk, "music.recommend": Songs, "kadai.reminder": Steps, "care": Words}
    shapes |= {"company.rating": Request, "company.comparison": Request, "writing.draft": Drafted}
    shapes |= {"interview.practice": Move, "knowledge.research": Answer}
    turns = {each.name: each.turns for each in load([])}
    earlier, checked = {}, 0
    for row in map(json.loads, Path(__file__).parents[1].joinpath("evals/replies.jsonl").read_bytes().splitlines()[1:]):
        shape, steps = shapes.get(row["purpose"]), turns.get(row["conversation"], ())
        if not (shape and steps and row.get("text", "").startswith("{")):
            continue
        *asked, message = [step.say or "" for step in steps[: row["turn"]]]
        fields, replies = json.loads(row["text"]), earlier.setdefault(row["conversation"], [])
        assert not is_invented(Envelope(**fields).for_other_skills, message, ())
        if shape is Talk and not fields.get("reply"):  # handed on, or an answer from a file
            continue
        said = shape.model_validate(fields | {"kind": "answer"} if shape is Move else fields)
        translation = "zh" if detect_language(message) == "zh" else "en"
        scene = Scene(message, detect_language(message), translation, INSTRUCTIONS, asked, replies)
        assert vet(said, scene) == [], row
        replies += filter(None, [fields.get("reply"), fields.get("answer")])
        checked += 1
    assert checked > 150
