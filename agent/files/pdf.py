"""A PDF's text."""

import io
import re

from .attachment import MAX_CHARACTERS, MAX_PAGES, Attachment
from .causes import Unreadable
from .plain import tidy
from .wrapping import unwrapped

_LEAST = 25
"""Letters on a page. A scan may have a few: its number, or the scanner's name."""
_WIDE = "[\u3001-\u30ff\u4e00-\u9fff\uff01-\uff5e]"
_SPACED_OUT = re.compile(rf"(?<!\S)(?:{_WIDE} ){{3,}}{_WIDE}")
# A narrow cell of a table breaks even a date.
_IN_A_DATE = re.compile(
    r"(?<=\d[年月/])\n(?=\d\d?(?:[月日(（ \n]))|(?<=\d)\n(?=[年月日](?:\W|\d))|(?<=\d日)\n(?=[(（].[)）])"
)
_NO_LETTER = re.compile("[\x00-\x08\x0e-\x1f\x80-\x9f\ufffd\ue000-\uf8ff]|\\(cid:\\d+\\)|/[a-zA-Z]{1,3}\\d{2,5}(?=/)")


def read(name: str, content: bytes) -> Attachment:
    from pypdf import PdfReader
    from pypdf.errors import LimitReachedError

    try:
        reader = PdfReader(io.BytesIO(content))
        # One with only an owner's password, which forbids printing or editing, opens with an empty one.
        if reader.is_encrypted and not reader.decrypt(""):
            raise Unreadable("locked")
        if len(reader.pages) > MAX_PAGES:
            raise Unreadable("too_many_pages")
    except NotImplementedError:  # encrypted for a certificate
        raise Unreadable("locked") from None
    except LimitReachedError:
        raise Unreadable("too_complex") from None
    pages: list[str] = []
    faults: list[str] = []
    for page in reader.pages:
        try:
            text = page.extract_text()
            few = sum(map(str.isalnum, text)) < _LEAST
            if sum(map(len, _NO_LETTER.findall(text))) > len(text) // 5:
                faults.append("garbled")
            elif few and (len(page.images) or (not text.strip() and len(page.get_contents() or ()))):
                faults.append("scanned")
            else:
                pages.append(_SPACED_OUT.sub(lambda run: run[0].replace(" ", ""), text))
        except LimitReachedError:
            raise Unreadable("too_complex") from None
        except MemoryError:
            raise
        except Exception:  # the other pages may be whole
            faults.append("damaged")
        if sum(map(len, pages)) > 2 * MAX_CHARACTERS:
            break
    text = unwrapped(_IN_A_DATE.sub("", tidy("\n".join(pages))))
    if faults and not text:
        raise Unreadable(faults[0])
    return Attachment(name=name, kind="pdf", text=text, partial=bool(faults))
