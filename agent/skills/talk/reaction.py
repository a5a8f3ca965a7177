"""The one thing that a very small model is asked: a few words of reaction, before a question from the bank."""

import asyncio
import re
from contextlib import suppress

from pydantic import BaseModel

from ...errors import ModelError
from ...japanese.mistakes import check
from ...phrase import Phrase
from ...turn import Turn

INSTRUCTIONS = "あなたは留学生の友達です。相手の話に、やさしい日本語で一言あいづちを打ってください。"
EXAMPLES = {
    "きのう新しい靴を買いました。": "新しい靴ですか。いいですね。",
    "最近アルバイトが忙しいです": "アルバイトは大変ですね。",
    "今朝テニスをしました": "テニスは楽しいですね。",
}
NOTICE = Phrase(
    "最初のあいづちはモデルの言葉で、訳はありません。",
    "The opening words are the model's, and are not translated.",
    "开头的应答来自模型，没有翻译。",
)
_LONGEST_MESSAGE = 100
_REACTION = re.compile(r"(?:[^。？?！!]{1,12}ですか。)?[^。？?！!]{1,20}(?:です|でした)ね[。！]")
_NOT_HIRAGANA = re.compile(r"[^ぁ-ゖ、。！]+")
_FEELINGS = "大変 楽 素敵 面白 美味 残念 上手"


class Reaction(BaseModel):
    reaction: str


async def react(turn: Turn) -> str:
    """Empty unless it is a short 〜ですね that brings in no word but the user's and a feeling, and breaks no rule."""
    if not turn.has_small_model or turn.language != "ja" or len(turn.text) > _LONGEST_MESSAGE:
        return ""
    examples = {said: Reaction(reaction=reaction) for said, reaction in EXAMPLES.items()}
    with suppress(ModelError):
        said = (await turn.ask_by_example(Reaction, INSTRUCTIONS, examples)).reaction.strip()
        words = found[0] if (found := _REACTION.match(said)) else ""
        theirs = all(word in turn.text or word in _FEELINGS for word in _NOT_HIRAGANA.findall(words))
        if words and theirs and words[:-1] not in turn.text and not await asyncio.to_thread(check, words):
            return words
    return ""
