"""What a reply says about the parts of a file that it did not see."""

from functools import reduce
from operator import add

from ..phrase import Phrase
from .attachment import Attachment

_CUT = Phrase(
    "ファイルが長いため、モデルが読んだのは一部だけです。知りたい箇所の言葉を使って聞くと、そこを読みます。",
    "The file is long, so the model read only parts of it. Ask in the words of a passage to have that one read.",
    "文件较长，模型只读了其中一部分。用相关段落里的词提问，就会读取那一段。",
)
_PARTIAL = Phrase(
    "ファイルの一部（画像のページ、壊れた箇所、20万字を超えた分）は読めていません。",
    "Some of the file was not read: pages that are pictures or damaged, or text beyond 200,000 characters.",
    "文件的一部分（图片页、损坏处或超过 20 万字的内容）未能读取。",
)
_ENCLOSED = Phrase(
    "メールの添付ファイル（{names}）は読んでいません。必要なら別に送ってください。",
    "The email's own attachments ({names}) were not read. Send one by itself if it matters.",
    "没有读取邮件的附件（{names}）。如有需要请单独发送。",
)


def noted(notice: Phrase | None, file: Attachment | None, cut: bool) -> Phrase | None:
    """`file` was sent with this message, and `cut` says that a prompt had no room for all of one."""
    notes = [*filter(None, [notice]), *[_CUT] * cut]
    if file:
        notes += [_PARTIAL] * file.partial + [_ENCLOSED.format(names=", ".join(file.enclosed))] * bool(file.enclosed)
    return reduce(add, notes) if notes else None
