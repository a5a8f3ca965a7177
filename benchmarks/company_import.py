"""Time and memory of `madoguchi companies import` on a file of しょくばらぼ's shape and size.

    python benchmarks/company_import.py shokuba_columns_634.csv

The argument is the ministry's column definition (a CSV of № and 項目名). The rows are generated.
"""

import argparse
import csv
import os
import random
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil

ROOT = Path(__file__).parents[1]


def generate(definition: Path, target: Path, rows: int, megabytes: int) -> None:
    with definition.open(encoding="utf-8-sig", newline="") as file:
        header = [row[1] for row in csv.reader(file) if row[0].isdecimal()]
    chance = random.Random(0)
    padding = "事業の概要です。\n" * max(0, (megabytes * 10**6 // rows - len(header) * 3 - 130) // 17)
    with target.open("w", encoding="cp932", errors="replace", newline="") as file:
        writer = csv.writer(file, quoting=csv.QUOTE_ALL)
        writer.writerow(header)
        for number in range(rows):
            filled = {
                0: f"{chance.randrange(10**12, 10**13)}",
                1: f"株式会社試験第{number}",
                5: "13:東京都",
                27: f"{chance.randint(5, 3000)}人",
                29: chance.choice(["G:情報通信業", "E:製造業", "D:建設業"]),
                30: padding,
                41: "9人/8人/7人",
                42: "1人/0人/2人",
                156: f"{chance.uniform(2, 20):.1f}年",
                178: f"{chance.uniform(28, 50):.1f}歳",
                193: f"{chance.uniform(0, 45):.1f}時間",
                252: f"{chance.uniform(30, 99):.1f}%",
                633: "2026-10-01 09:00:00",
            }
            writer.writerow(filled.get(column, "") for column in range(len(header)))


def measure(file: Path, home: Path) -> None:
    env = os.environ | {"MADOGUCHI_HOME": str(home), "MADOGUCHI_WEB": "off"}
    started = time.perf_counter()
    command = subprocess.Popen([sys.executable, "-m", "agent", "companies", "import", str(file)], cwd=ROOT, env=env)
    root, peak, parts = psutil.Process(command.pid), 0, []
    while command.poll() is None:
        with suppress(psutil.Error):
            sizes = [process.memory_info().rss for process in (root, *root.children(recursive=True))]
            if sum(sizes) > peak:
                peak, parts = sum(sizes), sizes
        time.sleep(0.05)
    shares = " + ".join(f"{size / 10**6:.0f}" for size in parts)
    print(f"{file.stat().st_size / 10**6:.0f} MB in {time.perf_counter() - started:.0f} s, exit {command.returncode}")
    print(f"peak resident memory, command + tool server: {shares} = {peak / 10**6:.0f} MB")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("definition", type=Path)
    parser.add_argument("--rows", type=int, default=152_392)
    parser.add_argument("--megabytes", type=int, default=410)
    parser.add_argument("--home", type=Path, help="keep the database here")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder) / "shokuba_20261004.csv"
        generate(arguments.definition, file, arguments.rows, arguments.megabytes)
        measure(file, arguments.home or Path(folder) / "home")


if __name__ == "__main__":
    main()
