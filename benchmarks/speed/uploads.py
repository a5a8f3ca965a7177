"""Another user's turns, while someone gives a page the costliest calendar or sheet. These have no REST route."""

import base64
import io
import random
import time
from argparse import Namespace
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from statistics import median

from agent.assistant import Assistant
from agent.errors import ToolError
from agent.settings import Settings
from agent.skills.companies.inbox import handed_in
from tests.support.app import environment

from ..growth import costly
from .rig import DELAY, diary, model, since
from .stalls import LEAST_TURNS, report


def _preview(tool: str, assistant: Assistant, file: bytes) -> None:
    assistant.call_tool("heavy", tool, file_base64=base64.b64encode(file).decode())


def _load_companies(assistant: Assistant, file: bytes) -> None:
    with handed_in(assistant.settings.home, "companies.xlsx", io.BytesIO(file)) as ticket:
        job = assistant.call_tool("heavy", "import_company_file", ticket=ticket)
    while job["status"] == "running":
        job = assistant.call_tool("heavy", "company_job", id=job["id"], wait_seconds=10)


FILES: dict[str, tuple[Callable[[], bytes], Callable[[Assistant, bytes], None]]] = {
    "a calendar of 20,000 events": (costly.long_calendar, partial(_preview, "preview_deadline_import")),
    "2,000 daily rules since 1970": (costly.daily_calendar, partial(_preview, "preview_deadline_import")),
    "a sheet of 1,000 applications": (costly.application_sheet, partial(_preview, "application_import_preview")),
    "a workbook of 20,000 companies": (costly.company_workbook, _load_companies),
}


def uploads(folder: Path, _: Namespace) -> None:
    chance = random.Random(5)

    def turn() -> float:
        time.sleep(chance.uniform(0, DELAY))
        began = time.perf_counter()
        assert assistant.chat("other", diary(chance, 40), "other").status == "done"
        return since(began)

    def give(send: Callable[[Assistant, bytes], None], file: bytes) -> tuple[str, float]:
        began = time.perf_counter()
        try:
            send(assistant, file)
        except ToolError as error:
            return str(error), since(began)
        return "ok", since(began)

    with (
        model(DELAY) as env,
        Assistant(Settings(environment(folder, **env, MADOGUCHI_EMBEDDINGS="on"))) as assistant,
        ThreadPoolExecutor(1) as pool,
    ):
        assistant.warm.wait()
        usual = median(turn() for _ in range(2 * LEAST_TURNS))
        print(f"with nobody else: {usual:.0f} ms")
        for name, (make, send) in FILES.items():
            file, sent, times = make(), list[tuple[object, float]](), list[float]()
            while len(times) < LEAST_TURNS:
                giving = pool.submit(give, send, file)
                while not giving.done():
                    times.append(turn())
                sent.append(giving.result())
            report(name, sent, times, usual)
