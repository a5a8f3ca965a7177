"""The real app, killed or out of disk. `KILLS=200 make test ARGS="-k killed_at -n 0 -s"` is the full trial."""

import itertools
import json
import os
import random
import sys
from collections import Counter
from contextlib import suppress
from functools import partial

import httpx
import psutil
import pytest

from tests.runtime.visit import MESSAGES, VISIT, model, stored
from tests.support.app import ROOT
from tests.support.warm import COLD

KILLS, SEED = int(os.environ.get("KILLS", 3)), int(os.environ.get("KILLS_SEED", 7))
# The kind of moment, and the longest wait from it. A wait lets the kill land in a tool, a stream or a checkpoint.
AIMS = [("written", 0), ("commit", 0), ("answered", 0), ("commit", 0.05), ("written", 0), ("writing", 0.02)]


class Student:
    """Says the visit's messages in turn. When an answer is lost, they ask again as a client would."""

    def __init__(self, app, name):
        self.app, self.name, self.thread, self.answers = app, name, None, []

    def send(self, keyed):
        turn = len(self.answers)
        body = {"user_input": MESSAGES[turn], "session_id": self.thread or (None if keyed else "visit")}
        return self._ask("POST", "/chat", json=body, headers={"Idempotency-Key": str(turn)} if keyed else {})

    def recover(self, keyed, counts):
        threads = self._ask("GET", "/threads")["threads"]
        whole = self._ask("GET", f"/threads/{threads[0]['thread_id']}") if threads else {"turn_count": 0}
        status = whole["last_turn"]["status"] if whole["turn_count"] > len(self.answers) else "not stored"
        counts[f"found {status}"] += 1
        counts["sent again with its key" if keyed else "recovered with no key"] += 1
        if keyed or status == "not stored":
            return self.send(keyed)
        if status == "done":
            return {"session_id": whole["thread_id"], "data": whole["messages"][-1]["data"]}
        return self._ask("POST", f"/threads/{whole['thread_id']}/retry")

    def acknowledge(self, answer):
        self.thread = answer["session_id"]
        self.answers.append(answer["data"]["text"])

    def check(self, expected):
        assert stored(self.app.folder / "home", self.name) == expected[len(self.answers) - 1]
        whole = self._ask("GET", f"/threads/{self.thread}")
        assert [each["content"] for each in whole["messages"][1::2]] == self.answers
        window = whole["state"]["messages"]
        assert window and [each["id"] for each in window] == [each["id"] for each in whole["messages"][-len(window) :]]

    def _ask(self, verb, path, **more):
        response = self.app.api.request(verb, path, params={"user_id": self.name}, **more)
        assert response.status_code == 200, response.text
        return response.json()


def undisturbed(app):
    """What is stored after each turn, and the moments that each passes."""
    student, expected, moments = Student(app, "undisturbed"), [], []
    for requests in VISIT:
        (app.folder / "moments").write_text("")
        student.acknowledge(answer := student.send(keyed=True))
        assert len(answer["data"].get("parts", [answer])) == len(requests), answer
        moments.append(Counter((app.folder / "moments").read_text().split()))
        expected.append(stored(app.folder / "home", student.name))
    most = {"threads": 1, "messages": 18, "undo": 10, "deadlines": 4, "drafts": 1, "versions": 3, "applications": 1}
    assert {what: len(rows) for what, rows in expected[-2].items()} == most
    return expected, moments


@pytest.mark.timeout(180 + 40 * KILLS)
def test_killed_at_seeded_moments_nothing_is_lost_and_nothing_doubled(start_app, endpoint):
    endpoint.script = model
    app = start_app([sys.executable, "-m", "tests.support.doomed"], PYTHONPATH=ROOT, **endpoint.env)
    (expected, moments), chance, counts = undisturbed(app), random.Random(SEED), Counter()
    students, fuse = [Student(app, "student-0")], app.folder / "fuse"

    def attempt(ask, turn, aimed):
        """The answer, if one came."""
        kind, longest = AIMS[counts["kills"] % len(AIMS)]
        (app.folder / "moments").write_text("")
        if not (aimed and moments[turn][kind] and counts["kills"] < KILLS):
            return ask()
        aim, answer = [kind, chance.randint(1, moments[turn][kind]), chance.uniform(0, longest)], None
        fuse.with_suffix(".new").write_text(json.dumps(aim))
        fuse.with_suffix(".new").replace(fuse)
        with suppress(httpx.TransportError):
            answer = ask()
        try:
            fuse.unlink()  # this run had fewer such moments
        except FileNotFoundError:
            app.process.wait(60)
            counts.update(["kills", f"killed at {kind}{' and a wait' * bool(longest)}"])
            counts["killed with several requests"] += len(VISIT[turn]) > 1
            app.start()
        return answer

    for number in itertools.count():
        if len(students[-1].answers) == len(VISIT):
            students.append(Student(app, f"student-{len(students)}"))
        student, keyed = students[-1], chance.random() < 0.5 if number > 1 else number == 0
        turn, kills = len(student.answers), counts["kills"]
        aimed = number < 2 or len(VISIT[turn]) > 1 or chance.random() < 0.4
        answer = attempt(partial(student.send, keyed), turn, aimed)
        while not answer:
            answer = attempt(partial(student.recover, keyed, counts), turn, chance.random() < 0.2)
        counts["killed again while recovering"] += max(counts["kills"] - kills - 1, 0)
        student.acknowledge(answer)
        student.check(expected)
        if counts["kills"] >= KILLS:
            break

    for student in students:
        student.check(expected)
    assert "Traceback" not in app.log, app.log
    print(f"\n{number + 1} turns", *(f"{what}: {count}" for what, count in sorted(counts.items())), sep="\n")


@pytest.mark.skipif(not hasattr(psutil, "RLIMIT_FSIZE"), reason="needs limits on another process's files")
def test_a_disk_that_takes_no_more_gives_a_clear_error_and_recovers(start_app):
    app = start_app(**COLD)
    app.chat("こんにちは", "full")
    process, unlimited = psutil.Process(app.process.pid), psutil.RLIM_INFINITY
    process.rlimit(psutil.RLIMIT_FSIZE, (4096, unlimited))
    refused = app.api.post("/chat", json={"user_input": "元気です", "session_id": "full"})
    assert refused.status_code == 503 and "space" in refused.json()["detail"]

    process.rlimit(psutil.RLIMIT_FSIZE, (unlimited, unlimited))
    app.chat("元気です", "full")
    assert [each["role"] for each in app.api.get("/threads/full").json()["messages"]] == ["user", "assistant"] * 2
