"""An email (.eml): its headers, its own text, and apart from that the earlier mails that it quotes."""

import datetime as dt
import email
import re
from contextlib import suppress
from email.header import decode_header
from email.message import Message
from email.utils import parsedate_to_datetime

from ..text.folding import single_spaced
from . import markup
from .attachment import MAX_LINE, Attachment
from .causes import Unreadable
from .plain import decode, tidy
from .wrapping import unwrapped

_MOST_ENCLOSED = 20
_HEADER = re.compile(rb"([!-9;-~]{1,76}):|[ \t]|From ")
_TELLING = {b"from", b"to", b"subject", b"date", b"received", b"mime-version", b"message-id", b"content-type"}
# Mail programs name the narrow encoding and write the wide one, with ① and ㈱.
_WIDER = {"shift_jis": "cp932", "x-sjis": "cp932", "windows-31j": "cp932", "gb2312": "gb18030", "gbk": "gb18030"}
_WIDER |= {"iso-2022-jp": "iso2022_jp_2004", "euc-jp": "euc_jis_2004", "iso-8859-1": "cp1252"}
_FORWARD = re.compile(r"(?i)\s*(?:fwd?|転送|转发)\s*[:：]")
_EARLIER = re.compile(
    r"(?i)[-_ ]{2,40}(?:original message|元のメッセージ|原始邮件)[-_ ]{2,40}$|(?:from|差出人|发件人) ?[:：].{1,200}@"
)
_WROTE = re.compile(r"(?i)(?:wrote|書きました|写道|のメール|>)\s?[:：]$")


def is_mail(content: bytes) -> bool:
    """It opens with a block of headers, two of them a mail's."""
    names = set()
    for line in content[:50_000].lstrip().splitlines():
        if not (header := _HEADER.match(line)):
            break
        names.add((header[1] or b"").lower())
    return len(names & _TELLING) >= 2 and bool(names & {b"from", b"mime-version", b"received"})


def read(name: str, content: bytes) -> Attachment:
    message = email.message_from_bytes(content.lstrip())
    if message.get_content_type() in ("multipart/encrypted", "application/pkcs7-mime", "application/x-pkcs7-mime"):
        raise Unreadable("encrypted")
    # Forwarded as an attachment, the mail inside is the one that is meant.
    inner = next((part.get_payload(0) for part in message.walk() if part.get_content_type() == "message/rfc822"), None)
    note = ""
    if isinstance(inner, Message):
        note, message = _body(message), inner
    subject, body = _header(message, "subject"), _body(message)
    own, quoted = (body, "") if _FORWARD.match(subject) else _apart(body)
    enclosed = [_words(part.get_filename() or "") for part in message.walk() if part.get_filename()]
    return Attachment(
        name=name,
        kind="email",
        text=f"{note}\n\n{unwrapped(tidy(own))}",
        quoted=quoted,
        sender=_header(message, "from"),
        subject=subject,
        date=_date(message),
        enclosed=enclosed[:_MOST_ENCLOSED],
        partial=any(type(defect).__name__ == "CloseBoundaryNotFoundDefect" for defect in message.defects),
    )


def _text(content: bytes, charset: str | None) -> str:
    """By the encoding that it names, unless the bytes are of another."""
    named = (charset or "").lower()
    if named == "iso-2022-jp":
        content = content.replace(b"\x1b$B", b"\x1b$(Q").replace(b"\x1b(J", b"\x1b(B")
    for encoding in ["utf-8"] * (not content.isascii()) + [_WIDER.get(named, named)]:
        with suppress(LookupError, ValueError):
            return content.decode(encoding)
    return decode(content.replace(b"\x1b$(Q", b"\x1b$B"))


def _header(message: Message, name: str) -> str:
    return _words(next((value for key, value in message.raw_items() if key.lower() == name), ""))


def _words(value: str) -> str:
    if "=?" in value and value.isascii():
        with suppress(Exception):  # broken encoded words stay as they are
            parts = decode_header(value)
            value = "".join(part if isinstance(part, str) else _text(part, charset) for part, charset in parts)
    else:
        with suppress(Unreadable):
            value = decode(value.encode("utf-8", "surrogateescape"))
    return single_spaced(tidy(value))[:MAX_LINE]


def _date(message: Message) -> dt.datetime | None:
    try:
        sent = parsedate_to_datetime(_header(message, "date"))
    except (ValueError, OverflowError):
        return None
    return (sent if sent.tzinfo else sent.replace(tzinfo=dt.UTC)) if 1990 < sent.year < 2200 else None


def _body(part: Message) -> str:
    kind, payload = part.get_content_type(), part.get_payload()
    if part.get_content_disposition() == "attachment" or kind == "message/rfc822":
        return ""
    if isinstance(payload, list):
        texts = [text for each in payload if isinstance(each, Message) and (text := _body(each)).strip()]
        if kind == "multipart/alternative" and texts:
            # The plain one comes first, and may only say that the mail is in HTML.
            return texts[0] if len(texts[0]) * 3 > len(texts[-1]) else texts[-1]
        return "\n\n".join(texts)
    content = part.get_payload(decode=True)
    if kind.startswith("multipart/"):
        raise Unreadable("damaged")
    if kind not in ("text/plain", "text/html") or not isinstance(content, bytes):
        return ""
    text = _text(content, part.get_content_charset())
    if str(part.get_param("format")).lower() == "flowed":
        text = re.sub(r"(?<!^--) \r?\n(?![>\r\n])", " " * (part.get_param("delsp") != "yes"), text, flags=re.MULTILINE)
    return markup.text_of(text) if kind == "text/html" else text


def _apart(body: str) -> tuple[str, str]:
    """The mail's own lines, and the quoted ones. If it has none of its own, the quoted ones are what it says."""
    lines = body.splitlines()
    end = next((at for at, line in enumerate(lines) if _EARLIER.match(line.strip())), len(lines))
    own: list[str] = []
    quoted: list[str] = []
    for line in lines[:end]:
        is_quoted = line.startswith((">", "＞")) or (_WROTE.search(line.rstrip()[-20:]) and re.search(r"\d{4}", line))
        (quoted if is_quoted else own).append(line)
    return ("\n".join(own), "\n".join(quoted + lines[end:])) if "".join(own).strip() else (body, "")
