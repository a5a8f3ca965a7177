"""What is fine in speech or among equals, and wrong in a document for a professor or an employer."""

import re
from collections.abc import Iterator

from ...phrase import Phrase
from .sentence import Fix, Sentence

_SPOKEN = Phrase(
    "「{word}」は話し言葉です。書くときは「{better}」を使います。",
    "{word} is for speech. In writing, use {better}.",
    "「{word}」是口语，书面上用「{better}」。",
)
_DOWNWARD = Phrase(
    "「{word}」は同僚や目下の人に使う言葉です。目上の人には「{better}」を使います。",
    "{word} is for equals and juniors. To someone above you, write {better}.",
    "「{word}」用于平辈或下属，对长辈或上级要用「{better}」。",
)
_TOO_LIGHT = Phrase(
    "「{word}」は改まった文面には軽すぎます。「{better}」を使います。",
    "{word} is too light for a formal message. Use {better}.",
    "「{word}」在正式文字中不够郑重，应使用「{better}」。",
)
_ONE_TITLE = Phrase(
    "敬称は一つだけです。部署には「御中」、人には「様」を付けます。",
    "One title only: 御中 for a department, 様 for a person.",
    "敬称只用一个：部门用「御中」，个人用「様」。",
)
_UNTIL = Phrase(
    "期限には「までに」を使います。「まで」は、その時まで続けることです。",
    "A deadline takes までに. まで means doing it all the way until then.",
    "表示期限用「までに」。「まで」表示一直持续到那时。",
)
_WHEN = r"(?:明日|明後日|今日|本日|今週|来週|週末|月末|曜日?|\d日|\d時)"
_SWAPS = [
    (re.compile(pattern), better, reason)
    for pattern, better, reason in (
        ("(?<![制防])御社", "貴社", _SPOKEN),
        ("(?<![制防])御行(?=[のでにをはがへ])", "貴行", _SPOKEN),
        ("(?<![制防])御校", "貴校", _SPOKEN),
        ("(?<![ァ-ー])バイト(?=[先をでのにがはと])(?<![0-9０-９]バイト)", "アルバイト", _SPOKEN),
        ("(?<![公下従])[僕俺](?=[はがのもをにら])", "私", _SPOKEN),
        ("いろんな", "さまざまな", _SPOKEN),
        ("やっぱり", "やはり", _SPOKEN),
        ("ちゃんと(?=[し勉準確理説伝考])", "きちんと", _SPOKEN),
        ("^なので(?=、)", "そのため", _SPOKEN),
        ("^だから(?=、)", "そのため", _SPOKEN),
        ("^でも(?=、)", "しかし", _SPOKEN),
        ("(?<=[すた])(?:(?<=[でま]す)|(?<=[でま]した))けど(?=、)", "が", _SPOKEN),
        ("ご苦労(?:様|さま)です", "お世話になっております", _DOWNWARD),
        ("ご苦労(?:様|さま)でした", "ありがとうございました", _DOWNWARD),
        ("了解(?:しました|いたしました|致しました|です)", "承知いたしました", _DOWNWARD),
        ("参考になりました", "勉強になりました", _DOWNWARD),
        ("(?:すみません|すいません)でした", "申し訳ございませんでした", _TOO_LIGHT),
        ("すみません|すいません|ごめんなさい", "申し訳ございません", _TOO_LIGHT),
        ("(?<=[てで]も)いいですか", "よろしいでしょうか", _TOO_LIGHT),
        ("よろしかったでしょうか", "よろしいでしょうか", _TOO_LIGHT),
        ("(?<=貴社)様|(?<=御中)様|(?<=様)御中", "", _ONE_TITLE),
        (rf"{_WHEN}(まで)(?=お?(?:送り|送付|提出|返信|返事)(?:ます|し[まて]|いたし))", "までに", _UNTIL),
    )
]


def unfit_for_writing(s: Sentence) -> Iterator[Fix]:
    for pattern, better, reason in _SWAPS:
        for match in pattern.finditer(s.text):
            yield Fix(*match.span(match.lastindex or 0), better, reason.format(word=match[0], better=better))


RULES = (unfit_for_writing,)
