"""The costliest files that are within the limits."""

import datetime as dt
import json
import random

from . import containers

_WORDS = ["締め切り", "レポート", "経済学", "面接", "奨学金", "について", "教えて", "ください", "来週"]
_WORDS += ["the", "essay", "is", "due", "visa", "housing", "exam"]


def _prose(chance: random.Random, words: int) -> str:
    return " ".join(chance.choices(_WORDS, k=words))


def _events(count: int, lines: str) -> bytes:
    """`lines` may use {n}, the event's number, and {day}, a day of its own in 2099."""
    days = (dt.date(2099, 1, 1) + dt.timedelta(number % 360) for number in range(count))
    event = f"BEGIN:VEVENT\r\nUID:{{n}}\r\nSUMMARY:Essay {{n}} is due\r\n{lines}\r\nEND:VEVENT\r\n"
    return containers.calendar("".join(event.format(n=n, day=f"{day:%Y%m%d}") for n, day in enumerate(days)))


def long_calendar(events: int = 20_000) -> bytes:
    """For `preview_deadline_import`. Its entries are the most that `import_deadlines` is given."""
    return _events(events, "DTSTART;TZID=Asia/Tokyo:{day}T235900\r\nDTEND;TZID=Asia/Tokyo:{day}T235900")


def daily_calendar(events: int = 2000) -> bytes:
    return _events(events, "DTSTART:19700101T000000Z\r\nRRULE:FREQ=DAILY")


def long_table(rows: int = 5000) -> bytes:
    """A manaba table, for `preview_deadline_import`."""
    body = (f"レポート\t課題{n}\t経済学\t2098-12-20 09:00\t2099-01-{n % 28 + 1:02} 23:59\n" for n in range(rows))
    return f"タイプ\tタイトル\tコース\t受付開始日時\t受付終了日時\n{''.join(body)}".encode()


def application_sheet(rows: int = 1000) -> bytes:
    """For `application_import_preview`."""
    body = (f"ためし{n}商事,営業,一次面接,2099/01/{n % 28 + 1:02} 10:00\n" for n in range(rows))
    return f"企業名,職種,選考状況,次の日程\n{''.join(body)}".encode()


def company_workbook(rows: int = 20_000) -> bytes:
    """For the Companies page. It has no limit of rows: 200 MB unpacked is about a million of these."""

    def row(*cells: object) -> str:
        return "<row>" + "".join(f'<c t="str"><v>{cell}</v></c>' for cell in cells) + "</row>"

    body = "".join(row(f"株式会社ためし{n}", 400 + n % 500, n % 40) for n in range(rows))
    return containers.xlsx(f"<sheetData>{row('会社名', '平均年収(万円)', '残業')}{body}</sheetData>")


def long_thread(messages: int = 50_000) -> bytes:
    """For `POST /threads/import`."""
    chance = random.Random(0)
    said = [{"role": ("user", "assistant")[n % 2], "content": _prose(chance, 30)} for n in range(messages)]
    return json.dumps({"messages": said}, ensure_ascii=False).encode()


def chatgpt_export(conversations: int = 1400, messages: int = 40) -> bytes:
    """About 60 MB, for `POST /threads/import?conversations=all`."""
    chance = random.Random(0)

    def node(number: int) -> dict[str, object]:
        message = {
            "id": f"{number:036}",
            "author": {"role": ("user", "assistant")[number % 2], "name": None, "metadata": {}},
            "create_time": 1_750_000_000.5 + number,
            "content": {"content_type": "text", "parts": [_prose(chance, (12, 70)[number % 2])]},
            "status": "finished_successfully",
            "metadata": {"citations": [], "content_references": [], "finish_details": {"type": "stop"}},
            "recipient": "all",
        }
        return {"message": message, "parent": f"{number - 1:036}", "children": [f"{number + 1:036}"]}

    mappings = ({f"{number:036}": node(number) for number in range(messages)} for _ in range(conversations))
    return json.dumps([{"title": _prose(chance, 3), "mapping": mapping} for mapping in mappings]).encode()


def long_text_file(size: int = 10 * 2**20) -> bytes:
    """For a file in the chat."""
    chance = random.Random(0)
    return "\n".join(_prose(chance, 10) for _ in range(size // 70)).encode()[:size].rpartition(b"\n")[0]
