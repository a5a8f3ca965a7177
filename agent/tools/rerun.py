"""What our tools and skills say of a message that runs again after what it wrote has been changed."""

from ..phrase import Phrase

CHANGED_SINCE = Phrase(
    "このメッセージの後で変更されているため、何も書き込んでいません。もう一度変えるには、新しいメッセージで送ってください。",
    "That has been changed since this message was sent, so nothing was written. T"
    "o change it again, send a new message.",
    "这条消息之后已有更改，所以这次没有写入。如需再改，请发送新消息。",
)
