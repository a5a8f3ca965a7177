"""What a rule reads, and what it proposes."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from ...phrase import Phrase
from ..analysis import Token, tokenize

_NOTHING = Token("", 0, "", "", "", ("",) * 6)
_POLITE = re.compile("です|でした|ます|ました|ません|ましょう|ください")
_CLAUSE_END = re.compile(
    r"(?:[かねよな]|よね)?(?:[\s。．.！!？?…〜]|$)|(?:が|から|けど|けれど|ので)、|(?:つもり|予定)です"
)
_ASPECTS = {"居る", "見る", "仕舞う", "下さる"}


@dataclass(frozen=True)
class Fix:
    start: int
    end: int
    text: str
    reason: Phrase


class Sentence:
    """Tokens by index. Past either end stands an empty token, so rules look around without checking bounds."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.tokens = [token for token in tokenize(text) if token.kind != "空白"]

    def __getitem__(self, index: int) -> Token:
        return self.tokens[index] if 0 <= index < len(self.tokens) else _NOTHING

    def __iter__(self) -> Iterator[tuple[int, Token]]:
        return enumerate(self.tokens)

    @cached_property
    def polite(self) -> bool:
        return bool(_POLITE.search(self.text))

    def after(self, index: int) -> str:
        return self.text[self[index].end :]

    def followed_by(self, index: int, pattern: str) -> re.Match[str] | None:
        return re.match(pattern, self.after(index))

    def ends_clause(self, position: int) -> bool:
        return bool(_CLAUSE_END.match(self.text, position))

    def particle(self, index: int, *surfaces: str) -> bool:
        # The dictionary often takes the particles で and に for forms of だ.
        return self[index].surface in surfaces and self[index].kind in ("助詞", "助動詞")

    def next_predicate(self, index: int) -> int:
        """The first verb, adjective or copula after `index` that is not simply describing a noun; else -1."""
        for at in range(index + 1, len(self.tokens)):
            token = self[at]
            describes = self[at + 1].kind == "名詞" and self[at + 1].pos[2] != "副詞可能"
            if token.kind == "形容詞" and token.lemma != "ない" and token.surface.endswith("い") and describes:
                continue
            if token.kind == "形容詞" and token.surface.endswith("く") and self[at + 1].kind in ("名詞", "動詞"):
                continue
            if token.surface in ("ひる", "よる") and self.followed_by(at, "ご(?:はん|飯)"):
                continue  # Taken for a verb when written in kana.
            if token.kind == "助動詞" and (token.surface == "に" or (token.surface == "な" and describes)):
                continue
            if token.form == "連用形-一般" and self.particle(at + 1, "に") and self[at + 2].normal in ("行く", "来る"):
                continue  # 見に行く
            if token.kind in ("動詞", "形容詞", "助動詞"):
                return at
        return -1

    def is_main(self, index: int) -> bool:
        """Whether this verb closes its clause. One that does not may leave the particles before it to a later verb."""
        if self[index].kind != "動詞" or self[index + 1].normal in ("せる", "させる", "れる", "られる"):
            return False
        at = index + 1
        while True:
            if self[at].kind == "助動詞" or (self[at].surface == "ん" and self[at + 1].kind == "助動詞"):
                at += 1
            elif self.particle(at, "て", "で") and self[at + 1].normal in _ASPECTS:
                at += 2
            else:
                last = self[at - 1]
                return last.form.startswith(("終止", "連体", "意志", "命令")) and self.ends_clause(last.end)

    def action(self, index: int) -> str:
        """What a verb does: 勉強 for both 勉強する and 勉強をする, else the verb in its standard spelling."""
        if self[index].normal != "為る":
            return self[index].normal
        return self[index - 2 if self.particle(index - 1, "を") else index - 1].normal

    def noun(self, index: int) -> str:
        """The compound that ends at this token, in standard spelling."""
        first = index
        while self[first].kind == "接尾辞" or self[first - 1].kind == "接頭辞":
            first -= 1
        return "".join(self[at].normal for at in range(first, index + 1))

    def replace(self, index: int, text: str, reason: Phrase) -> Fix:
        return Fix(self[index].start, self[index].end, text, reason)


def word_ending(text: str, continuation: str) -> Token:
    """The last word of `text` when something regular follows it. A wrong ending hides a word from the dictionary."""
    tail = text[-12:]
    return next((token for token in tokenize(tail + continuation) if token.end == len(tail)), _NOTHING)
