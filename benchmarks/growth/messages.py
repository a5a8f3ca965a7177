"""The CPU of a whole turn with no chat model, for the longest messages: python -m benchmarks.growth.messages"""

import argparse
import tempfile
import time
from pathlib import Path

import psutil

from agent.assistant import Assistant
from agent.runtime.validation import MAX_MESSAGE
from agent.settings import Settings
from tests.support.app import environment

from .readers import repeated

FRAGMENTS = (
    *("期限 レポートを明日までに提出 ", "明日までにレポート{}を提出。", "1月10日,11日,", "毎週月曜 1/5 3時 ", "1日"),
    *(
        "トヨタとソニーの年収は？",
        "「2027年1月10日,11日開催」の会社の評判は？",
        "A社は年収{}万円、残業20時間。",
    ),
    *("ソニーの一次面接に合格した。", "私は{}歳です。大阪に住んでいます。", "昨日は学校に行きますでした{}。"),
    *("ESを添削して: 私は{}回に頑張るでした。", "Translate {} this, please. ", "死にたい{}。", "元気な曲を教えて"),
    *(
        "量子について調べて",
        "面接の練習をしたい。",
        "我住在东京{}，",
        "「",
        "a",
        "1",
        "あ",
        "\n.",
        "[a](",
        "㍿",
        "ﷺ",
    ),
)


def _spent() -> tuple[float, float]:
    """CPU seconds of the app, and of its tool server."""
    return time.process_time(), sum(sum(child.cpu_times()[:2]) for child in psutil.Process().children(recursive=True))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("fragments", nargs="*", default=FRAGMENTS, help="each is repeated; {} counts up")
    fragments = parser.parse_args().fragments
    with tempfile.TemporaryDirectory() as home, Assistant(Settings(environment(Path(home)))) as assistant:
        for fragment in FRAGMENTS[:11:3]:
            assistant.chat("warm", fragment)
        print(f"ms of app + tools, for {MAX_MESSAGE // 10:,} and {MAX_MESSAGE:,} characters")
        for number, fragment in enumerate(fragments):
            row = ""
            for length in (MAX_MESSAGE // 10, MAX_MESSAGE):
                before = _spent()
                outcome = assistant.chat(f"user{number}-{length}", repeated(fragment, length))
                app, tools = (1000 * (now - then) for now, then in zip(_spent(), before, strict=True))
                row += f"{app:7.0f} +{tools:5.0f}"
            print(f"{row}  {outcome.status} {outcome.intent} {fragment!r}", flush=True)


if __name__ == "__main__":
    main()
