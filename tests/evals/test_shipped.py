"""The shipped conversations: with no model, and with a capable model's recorded replies.

The replies are model-written, through `benchmarks/relay.py`; no provider's API was called. Never edit one: record
that conversation again, as docs/eval.md says.
"""

import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.app import ROOT, environment

REPLIES = Path(__file__).with_name("replies.jsonl")


@pytest.mark.parametrize("how", [["--no-model"], ["--replay", REPLIES]], ids=["no model", "recorded"])
def test_the_shipped_conversations_pass(how, tmp_path):
    command = [sys.executable, "-m", "agent", "eval", "--jobs", "4", *how]
    run = subprocess.run(command, cwd=ROOT, env=environment(tmp_path), capture_output=True, text=True)
    assert run.returncode == 0, run.stdout + run.stderr
    assert "failed check" not in run.stdout, run.stdout
