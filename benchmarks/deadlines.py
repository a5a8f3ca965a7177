"""Accuracy and speed of the `parse_deadline` tool.

    python benchmarks/deadlines.py FILE.jsonl...

A row is {"text", "lang", "now", "date", "time"}. A null time accepts none or 23:59.
"""

import argparse
import asyncio
import json
import statistics
import sys
import time
from collections import defaultdict
from pathlib import Path

from fastmcp import Client, FastMCP

sys.path.insert(0, str(Path(__file__).parent.parent))

from mcp_server.deadlines.tools import register


async def measure(files: list[Path]) -> None:
    server = FastMCP("deadlines")
    register(server)
    rows = [json.loads(line) for file in files for line in file.read_text("utf-8").splitlines() if line.strip()]
    results: dict[str, list[bool]] = defaultdict(list)
    seconds = []
    async with Client(server) as client:
        for row in rows:
            started = time.perf_counter()
            result = await client.call_tool("parse_deadline", {"text": row["text"], "now": row["now"]})
            seconds.append(time.perf_counter() - started)
            got = result.structured_content or {}
            times = [row["time"][:5]] if row["time"] else [None, "23:59"]
            right = got["date"] == row["date"] and got["time"] in times
            results[row["lang"]].append(right)
            if not right:
                print(f"{row['text']!r} at {row['now']}: {got['date']} {got['time']}, not {row['date']} {row['time']}")
    for language, marks in sorted(results.items()):
        print(f"{language}: {sum(marks)} of {len(marks)} ({sum(marks) / len(marks):.1%})")
    print(f"median {statistics.median(seconds) * 1000:.1f} ms a call, through an in-memory MCP client")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("files", nargs="+", type=Path)
    asyncio.run(measure(parser.parse_args().files))
