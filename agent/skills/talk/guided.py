"""Talk without a chat model: a fitting word from templates, then a practice question from the bank."""

import asyncio
from dataclasses import dataclass, field
from typing import Any

from ...context.memory.rules import statements, topics_asked
from ...japanese.simplify import simplify
from ...phrase import Phrase, detect_language, paragraphs
from ...text.answers import is_no
from ...turn import Turn
from . import cues, lookup, practice, replies, roles
from .recollection import recollect
from .replies import last_reply

GUIDED = Phrase(
    "ガイド付き練習：チャットモデルがないため、用意された質問と文法ルールで練習しています。",
    "Guided practice: with no chat model, the questions come from a bank and corrections from grammar rules.",
    "引导式练习：目前没有聊天模型，问题来自题库，纠错依据语法规则。",
)
NOT_REWRITTEN = Phrase(
    "ガイド付き練習：書き直しにはチャットモデルが必要です。ここでは、かたい言葉を言いかえて、区切りを入れただけです。",
    "Guided practice: a real rewrite needs a chat model. This only swaps formal words and spaces out the phrases.",
    "引导式练习：真正的改写需要聊天模型。这里只替换了正式用语，并按词组断开。",
)
_NOTHING = Phrase("", "", "")
_COURTESIES: dict[cues.Courtesy, Phrase] = {
    "morning": Phrase("おはようございます！", "Good morning!", "早上好！"),
    "evening": Phrase("こんばんは！", "Good evening!", "晚上好！"),
    "hello": Phrase("こんにちは！", "Hello!", "你好！"),
    "meet": Phrase("よろしくお願いします！", "Nice to meet you!", "请多关照！"),
    "how_are_you": Phrase("元気です。ありがとうございます。", "I'm well, thank you.", "我很好，谢谢。"),
    "thanks": Phrase("どういたしまして。", "You're welcome.", "不客气。"),
    "sorry": Phrase("大丈夫ですよ。", "That's all right.", "没关系。"),
    "night": Phrase("おやすみなさい。また話しましょう。", "Good night. Let's talk again.", "晚安，下次再聊。"),
    "bye": Phrase("さようなら。また話しましょう。", "Goodbye. Let's talk again.", "再见，下次再聊。"),
}
_SYMPATHY: dict[cues.Emotion, Phrase] = {
    "happy": Phrase("それはよかったですね！", "That's good to hear!", "那真是太好了！"),
    "sad": Phrase("それはつらいですね。", "That sounds hard.", "那一定很难受吧。"),
    "tired": Phrase(
        "お疲れさまです。少し休んでくださいね。", "You must be tired. Do get some rest.", "辛苦了，休息一下吧。"
    ),
    "lonely": Phrase("それはさびしいですね。", "That does sound lonely.", "那一定很孤单吧。"),
    "anxious": Phrase(
        "それは心配ですね。一つずつ考えましょう。",
        "That is a worry. One thing at a time.",
        "确实让人担心。一件一件来吧。",
    ),
    "angry": Phrase("それはいやでしたね。", "That must have been annoying.", "那真让人不舒服。"),
}
_LISTENING = (
    Phrase("そうですか。", "I see.", "这样啊。"),
    Phrase("なるほど。", "I see.", "原来如此。"),
    Phrase("そうなんですね。", "Is that so?", "是这样啊。"),
)
_DECLINED = Phrase(
    "わかりました。聞きたくなったら、いつでも言ってくださいね。",
    "All right. Just say so whenever you feel like a song.",
    "好的。想听的时候随时告诉我。",
)
_NOTED = Phrase("はい、覚えておきます。", "All right, I'll remember that.", "好的，我记住了。")
_NOTED_IN_PART = Phrase(
    "あなたについてのことは、覚えておきます。お願いのほうは、チャットモデルが必要です。設定で選べます。",
    "I'll remember what you told me about yourself. What you asked for needs a chat model, which you can choose in "
    "Settings.",
    "你的情况我记住了。至于你提的要求，需要有聊天模型才能做到，可以在设置中选择。",
)
_REMEMBER_WHAT = Phrase(
    "何を覚えておきましょうか。「覚えておいて：」の後に書いてください。",
    "What shall I remember? Write it after “Remember that”.",
    "要我记住什么？请写在“记住：”后面。",
)
_NOTHING_FOUND = Phrase(
    "私のルールでは、間違いは見つかりませんでした。ただ、ルールで全部の間違いがわかるわけではありません。",
    "My rules found no mistake, but they do not catch every one.",
    "按我的规则没有发现错误，不过规则并不能查出所有错误。",
)
_YOU_SAID = Phrase("前に「{said}」と言っていましたね。", "Earlier you said: “{said}”", "你之前说过：“{said}”")
_NEVER_SAID = Phrase(
    "すみません、今までの話の中には見つかりませんでした。もう一度教えてください。",
    "Sorry, I couldn't find that in what you have told me. Please tell me again.",
    "抱歉，在之前的对话里没有找到。请再告诉我一次。",
)
_CANNOT_ANSWER = Phrase(
    "すみません、それに答えるにはチャットモデルが必要です。設定で選べます。",
    "Sorry, answering that needs a chat model. You can choose one in Settings.",
    "抱歉，回答这个需要聊天模型。可以在设置中选择。",
)
_GLOSSES = Phrase(
    "単語の意味なら、単語リストにあります。", "The word lists do have these meanings:", "不过词表里有这些词的释义："
)
_INSTEAD = Phrase(
    "モデルがなくても、文のチェックと、ノートからのクイズはできます。",
    "Without one I can still check a sentence, or quiz you from your Notebook.",
    "没有模型时，我仍然可以检查句子，或用你的笔记本出题。",
)
_CANNOT_PLAY = Phrase(
    "すみません、ロールプレイにはチャットモデルが必要です。設定で選べます。",
    "Sorry, role-play needs a chat model. You can choose one in Settings.",
    "抱歉，角色扮演需要聊天模型。可以在设置中选择。",
)
_SEE_BELOW = Phrase(
    "文を少し直しました。下を見てください。", "I have corrected the sentence below.", "我把句子改了一下，请看下面。"
)
_NEW_TOPIC = Phrase("次は、{topic}の話をしましょう。", "Next, let's talk about {topic}.", "接下来聊聊{topic}吧。")
_USED_UP = Phrase(
    "{level}までの質問は、この会話で全部使いました。設定でレベルを変えるか、新しい会話を始めてください。文のチェックは続けられます。",
    "This conversation has had every question up to {level}. Change the level in Settings, or start a new one. "
    "I can still check your sentences.",
    "{level}及以下的问题在这个对话里已经全部问完了。请在设置中更改级别，或开始新的对话。我仍然可以检查你的句子。",
)
_EASIER_QUESTION = Phrase(
    "では、もっとやさしい質問にします。", "Here is an easier question instead.", "那换一个更简单的问题。"
)
_NOTHING_TO_EASE = Phrase(
    "はい。むずかしいときは、いつでも言ってください。",
    "Of course. Tell me whenever a reply is too hard.",
    "好的。觉得难的时候随时告诉我。",
)


@dataclass(frozen=True)
class Guided:
    text: Phrase
    question: practice.Question | None = None
    notice: Phrase = GUIDED
    data: dict[str, Any] = field(default_factory=dict)
    checks: bool = True
    """False where the Japanese in the message may be somebody else's."""
    offers_music: bool = False


def to_check(turn: Turn) -> str:
    """The message, or the user's last Japanese one when this only asks "was that right?"."""
    if not cues.asks_if_that_was_right(turn.text):
        return turn.text
    said = (message.text for message in reversed(turn.state["messages"]) if message.type == "human")
    japanese = (text for text in said if detect_language(text) == "ja" and not cues.asks_if_that_was_right(text))
    return next(japanese, turn.text)


async def respond(turn: Turn, emotion: cues.Emotion, *, corrected: bool) -> Guided:
    text = turn.text
    if cues.wants_role(text) or roles.current(turn):
        return Guided(_CANNOT_PLAY + _INSTEAD, checks=False)
    if replies.was_offered(turn) and is_no(text):
        return Guided(_DECLINED)
    if cues.asks_to_remember(text):
        # Memory keeps what `statements` finds, after the turn. Promise nothing more.
        return Guided(_NOTED if await asyncio.to_thread(statements, text) else _REMEMBER_WHAT)
    if cues.wants_repeat(text) and (asked := practice.question_in(last_reply(turn))):
        return Guided(asked.text)
    if cues.asks_if_right(text) or to_check(turn) != text:
        return Guided(_SEE_BELOW if corrected else _NOTHING_FOUND)
    courtesy, sad = cues.courtesy(text), replies.may_offer(turn, emotion)
    if (cues.is_question(text) or topics_asked(text)) and courtesy != "how_are_you":
        if not sad and not cues.asks_advice(text) and (said := await recollect(turn)):
            return Guided(sum((_YOU_SAID.format(said=quote) for quote in said), _NOTHING), data={"recalled": said})
        if not cues.asks_advice(text) and (cues.asks_own_fact(text) or topics_asked(text)):
            return Guided(_NEVER_SAID)
        return await _cannot_answer(text, emotion)
    if cues.is_request(text):
        if await asyncio.to_thread(statements, text):
            return Guided(_NOTED_IN_PART + _INSTEAD, checks=False)
        return await _cannot_answer(text, emotion)
    if sad:
        return Guided(_SYMPATHY[emotion] + replies.OFFER, offers_music=True)
    if replies.was_offered(turn) and courtesy not in ("night", "bye"):
        return await _ask(turn, _DECLINED)
    if courtesy in ("night", "bye"):
        return Guided(_COURTESIES[courtesy])
    if courtesy:
        return await _ask(turn, _COURTESIES[courtesy], on_topic=len(text) > 20)
    return await _ask(turn, _SYMPATHY.get(emotion, _LISTENING[turn.number % len(_LISTENING)]))


async def ease(turn: Turn) -> Guided:
    """An easier question on the same topic where the bank has one; otherwise the same words, made easier to read."""
    last = last_reply(turn)
    if not last:
        return Guided(_NOTHING_TO_EASE)
    hard = practice.question_in(last)
    if hard and hard.level != "N5":
        level = practice.LEVELS[practice.LEVELS.index(hard.level) - 1]
        easy = practice.next_question(hard.topic, level, turn.state["practice_asked"], turn.thread_id)
        if easy and easy.topic == hard.topic:
            return Guided(_EASIER_QUESTION + easy.text, easy)
    plain = await asyncio.to_thread(simplify, hard.text.ja if hard else last)
    return Guided(Phrase(plain, hard.text.en, hard.text.zh) if hard else Phrase(plain, "", ""), notice=NOT_REWRITTEN)


async def _cannot_answer(text: str, emotion: cues.Emotion) -> Guided:
    sorry = _SYMPATHY.get(emotion, _NOTHING) + _CANNOT_ANSWER
    if words := await asyncio.to_thread(lookup.glosses, text):
        return Guided(paragraphs(sorry + _GLOSSES, paragraphs(*words, between="\n")), checks=False)
    # A question in Japanese is still the user's own sentence. What comes with a request seldom is.
    return Guided(sorry + _INSTEAD, checks=detect_language(text) == "ja" and not cues.is_request(text))


async def _ask(turn: Turn, opening: Phrase, *, on_topic: bool = True) -> Guided:
    previous, level = practice.question_in(last_reply(turn)), turn.preferences.level
    topic = await asyncio.to_thread(practice.nearest_topic, turn.text, turn.embedder) if on_topic else None
    topic = topic or (previous.topic if previous else "daily")
    question = practice.next_question(topic, level, turn.state["practice_asked"], turn.thread_id)
    if not question:
        return Guided(opening + _USED_UP.format(level=level))
    if question.topic != topic:
        opening += _NEW_TOPIC.format(topic=practice.topics()[question.topic].name)
    return Guided(opening + question.text, question)
