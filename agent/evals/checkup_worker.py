"""The process behind a `Checkup`: reads an Order, prints a Line for each turn, and stops when its input closes."""

import os
import signal
import sys
import threading

from ..assistant import Assistant
from ..errors import explain
from ..phrase import Phrase
from ..settings import Settings
from .checkup import Checked, Line, Order, Verdict, conversations
from .run import Result, converse, set_up
from .stage import open_stage

_GIVEN_UP = Phrase(
    "モデルが2回続けて答えなかったため、残りは試していません。",
    "The model failed to answer twice in a row, so the rest was not tried.",
    "模型连续两次没有回答，因此没有继续检查。",
)


def main() -> None:
    over = threading.Event()
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the app, whose end closes our input
    signal.signal(signal.SIGTERM, lambda *_: over.set())
    if hasattr(os, "nice"):
        os.nice(5)  # people's turns come first
    order = Order.model_validate_json(sys.stdin.buffer.readline())
    try:
        with open_stage(Settings(order.env), no_model=True) as assistant:
            assistant.models.borrow(order.endpoint)
            threading.Thread(target=_await_hang_up, args=(over,), daemon=True).start()
            threading.Thread(target=_play, args=(assistant, over), daemon=True).start()
            over.wait()
    except Exception as error:
        _say(Line(problem=explain(error).phrase))


def _await_hang_up(over: threading.Event) -> None:
    os.read(0, 1)
    over.set()


def _play(assistant: Assistant, over: threading.Event) -> None:
    unanswered = 0
    try:
        for conversation in conversations():
            set_up(assistant, conversation)
            for result in converse(assistant, conversation, over):
                if over.is_set():
                    return
                turn = Checked(**assistant.redact(_checked(result).model_dump()))
                _say(Line(turn=turn))
                if turn.calls:
                    unanswered = unanswered + 1 if turn.verdict == "no_answer" else 0
                if unanswered == 2:
                    _say(Line(problem=_GIVEN_UP))
                    return
    except Exception as error:
        if not over.is_set():
            _say(Line(problem=explain(error).phrase))
    finally:
        over.set()


def _checked(result: Result) -> Checked:
    played = result.played
    calls = played.calls if played else []
    faults: dict[Verdict, object] = {
        "wrong_write": result.wrong_write,
        "no_answer": any(call.error for call in calls),
        "missed": result.failures,
    }
    return Checked(
        said=played.said if played else "",
        reply=str(played.data.get("text", "")) if played else "",
        verdict=next((verdict for verdict, found in faults.items() if found), "pass"),
        reasons=result.failures,
        calls=len(calls),
        seconds=played.seconds if played else 0,
    )


def _say(line: Line) -> None:
    os.write(1, b"\n" + line.model_dump_json().encode() + b"\n")


if __name__ == "__main__":
    main()
    os._exit(0)  # a turn that was stopped may have left a thread waiting
