"""Does `madoguchi inspect` open a large database as it does a small one?

    python -m benchmarks.inspect_database [--large 100000] [--runs 3] [--json]

Each file repeats the rows that a real graph wrote. "Page" is a fresh process that draws the whole first page six
times, with Streamlit's test runner in place of a browser. "Draw" is the median of the last five, which have no imports
to pay for. Nothing read from the file is kept between draws.
"""

import argparse
import json
import os
import sqlite3
import subprocess
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path
from statistics import median

_PAGE = """
import sys, time
from streamlit.testing.v1 import AppTest
import pages.database.page
app = AppTest.from_string(
    "import sys, agent.foreign, pages.database.page as page; page.render(agent.foreign.open_source(sys.argv[1]))"
)
draws = []
for _ in range(6):
    began = time.process_time()
    app.run(timeout=600)
    draws.append(time.process_time() - began)
    assert not app.exception and app.tabs, app.exception
print(sorted(draws[1:])[2])
"""


def build(path: Path, threads: int, length: int) -> None:
    from langchain_core.messages import AIMessage, HumanMessage, RemoveMessage
    from langgraph.checkpoint.base.id import uuid6
    from langgraph.checkpoint.sqlite import SqliteSaver
    from langgraph.graph import MessagesState, StateGraph

    def answer(state: MessagesState) -> dict[str, object]:
        leaving = [RemoveMessage(id=str(message.id)) for message in state["messages"][:-3]]
        return {"messages": [*leaving, AIMessage("It is snowing in Kyoto, and will be colder tomorrow.")]}

    with SqliteSaver.from_conn_string(str(path)) as saver:
        graph = StateGraph(MessagesState).add_sequence([("route", lambda _: {}), ("answer", answer)])
        compiled = graph.set_entry_point("route").compile(checkpointer=saver)
        for _ in range(5):
            compiled.invoke({"messages": [HumanMessage("Is it cold?")]}, {"configurable": {"thread_id": "sample"}})
    with closing(sqlite3.connect(path)) as db, db:
        points = db.execute("SELECT checkpoint_id, type, checkpoint, metadata FROM checkpoints ORDER BY 1").fetchall()
        select = "SELECT task_id, task_path, idx, channel, type, value FROM writes WHERE checkpoint_id = ?"
        writes = [db.execute(select, (point[0],)).fetchall() for point in points]
        db.executescript("DELETE FROM checkpoints; DELETE FROM writes")
        for _ in range(threads):
            thread, parent = os.urandom(16).hex(), None
            for step in range(length):
                id, (_, kind, blob, described) = str(uuid6()), points[step % len(points)]
                metadata = json.dumps(json.loads(described) | {"step": step - 1}).encode()
                db.execute(
                    "INSERT INTO checkpoints VALUES (?,'',?,?,?,?,?)", (thread, id, parent, kind, blob, metadata)
                )
                rows = [(thread, id, *write) for write in writes[step % len(points)]]
                db.executemany("INSERT INTO writes VALUES (?,'',?,?,?,?,?,?,?)", rows)
                parent = id


def measure(*arguments: object, keep: bool) -> list[float]:
    """Seconds, CPU seconds, peak megabytes, and the number that it prints if `keep`."""
    began = time.perf_counter()
    child = subprocess.Popen(
        [sys.executable, *map(str, arguments)], stdout=subprocess.PIPE if keep else subprocess.DEVNULL
    )
    printed = float(child.stdout.read()) if child.stdout else 0
    _, status, used = os.wait4(child.pid, 0)
    assert status == 0
    megabytes = used.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
    return [time.perf_counter() - began, used.ru_utime + used.ru_stime, megabytes, printed]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--large", type=int, default=100_000)
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--json", action="store_true", help="also time --json, once")
    options = parser.parse_args()
    shapes = [(25, 4), (options.large // 4, 4), (1, 100), (1, options.large)]
    with tempfile.TemporaryDirectory() as folder:
        files = [Path(folder, f"{threads}x{length}.db") for threads, length in shapes]
        for file, shape in zip(files, shapes, strict=True):
            # In a process of its own, since a child's peak memory starts at its parent's.
            code = f"from benchmarks.inspect_database import *; build(Path({str(file)!r}), *{shape})"
            subprocess.run([sys.executable, "-c", code], check=True)
        rounds = [[measure("-c", _PAGE, file, keep=True) for file in files] for _ in range(options.runs)]
        for file, runs in zip(files, zip(*rounds, strict=True), strict=True):
            seconds, cpu, memory, draw = map(median, zip(*runs, strict=True))
            print(f"{file.stem} ({file.stat().st_size / 1e6:.1f} MB)")
            print(
                f"  page {seconds:.1f} s, CPU {cpu:.2f} s, {memory:.0f} MB; draw CPU {draw * 1000:.0f} ms", flush=True
            )
            if options.json:
                seconds, cpu, memory, _ = measure("-m", "agent", "inspect", file, "--json", keep=False)
                print(f"  --json {seconds:.1f} s, CPU {cpu:.1f} s, {memory:.0f} MB", flush=True)


if __name__ == "__main__":
    main()
