"""Save as a test: a turn, with how things stood, as a case that runs in an empty installation."""

import json
import re
from collections.abc import Mapping
from typing import Any

import yaml

from ..assistant import Assistant
from ..errors import BadInput
from ..inspection.replay.past import Past
from ..inspection.replay.surroundings import Surroundings
from ..runtime.validation import MAX_MESSAGE
from ..storage.record import route_of
from ..storage.threads import Thread
from ..tools.own import OWN
from ..tools.past import ROWS_AS_THEY_STOOD, RowsThen
from .context import KnownFact, RecalledMessage, RecordedCall
from .expecting import expected_of
from .format import Loader, check_intents, parse
from .rows import owned_by

_A_DAY = 24 * 3600
_ID = re.compile(r"(?<![0-9a-f])[0-9a-f]{32}(?![0-9a-f])")
_HEADING = "# Run with `madoguchi eval FILE`. It holds what the user said and stored: read it before you share it.\n"


class _Dumper(yaml.SafeDumper):
    def ignore_aliases(self, data: Any) -> bool:
        return True


def as_yaml(value: Any) -> str:
    return yaml.dump(value, Dumper=_Dumper, allow_unicode=True, sort_keys=False, width=120)


class Case:
    """`expected` is what the turn did. With `intent`, it is that the turn has that intent."""

    def __init__(self, assistant: Assistant, thread: Thread, number: int, intent: str | None = None) -> None:
        assistant.engine.check_intent(intent)
        assistant.run(assistant.toolbox.ready())
        self._assistant, self._past = assistant, Past.of(assistant.engine, thread, number)
        self._around = Surroundings.of(self._past)
        self._wrong = intent is not None and (intent != self._past.row.intent or self._past.row.status != "done")
        self.name = f"{re.sub(r'[^A-Za-z0-9]', '', thread.id)[:8]}-turn-{number}".lstrip("-")
        self._then = self._rows(0)
        after = self._rows(self._past.record["ms"] / 1000).tables if self._is_exact and not self._wrong else None
        self.expected = assistant.redact(
            expected_of(self._past, self._then.tables, after, intent if self._wrong else None)
        )

    def text(self, expected: Mapping[str, Any] | None = None) -> str:
        """The file. Raises BadInput if `madoguchi eval` would refuse it."""
        around, run = self._around, self._around.run
        step = {"say": around.message, "now": run.now.isoformat(), **(self.expected if expected is None else expected)}
        preferences = run.preferences.model_dump(mode="json", exclude_defaults=True, exclude={"allowed_tools"})
        defaults = self._assistant.initial_state()
        this_turns = ("messages", "user_input", "route", "path", "output", "error")
        conversation = {
            "name": self.name,
            "now": run.now.isoformat(),
            "preferences": preferences | {"timezone": str(run.now.tzinfo)},
            "turns": [step | {"given": _filled(self._given())}],
            "earlier": list(map(_filled, around.earlier)),
            "state": {k: v for k, v in around.state.items() if k not in this_turns and v != defaults[k]},
            "rows": owned_by("", _filled(self._then.tables)),
        }
        document = json.loads(json.dumps({"conversations": [_filled(conversation)]}, default=str))
        text = _HEADING + as_yaml(self._assistant.redact(document))
        check_intents(parse(text, "The case"), [skill.intent for skill in self._assistant.skills])
        return text

    @property
    def _is_exact(self) -> bool:
        """The turn ran here, and says when: so the journals can be wound back to it."""
        given, thread = self._past.record.get("given"), self._past.thread
        threads = self._assistant.engine.services.threads
        if not (given and "began" in given and threads.find(thread.user_id, given["thread_id"])):
            return False
        # An Assistant may have a clock of its own, by which some journals go and others do not.
        return abs(given["began"] - self._past.message.created_at) < _A_DAY

    def _rows(self, seconds_in: float) -> RowsThen:
        past, given = self._past, self._past.record.get("given")
        calls = past.record["tool_calls"]
        named = json.dumps([[call["arguments"] for call in calls], given and given.get("reads"), past.row.key])
        arguments = {
            "at": (given.get("began", past.row.asked_at) if given else past.row.asked_at) + seconds_in,
            "tools": None if self._wrong or past.row.status != "done" else sorted({call["tool"] for call in calls}),
            "changes": sorted(set(_ID.findall(named))),
        }
        # `call_tool` would wake the indexer, which the command leaves asleep.
        asked = self._assistant.toolbox.call(
            ROWS_AS_THEY_STOOD.name, arguments, user_id=past.thread.user_id, timezone=""
        )
        return RowsThen.model_validate(self._assistant.run(asked).checked())

    def _given(self) -> dict[str, Any]:
        past, around, given = self._past, self._around, self._past.record.get("given")
        real = self._then.answers if self._is_exact else ()
        results = [
            {name: value for name, value in call.items() if name in RecordedCall.model_fields and value is not None}
            for call in past.record["tool_calls"]
            if call["server"] and not (call["server"] == OWN and call["tool"] in real)
        ]
        hits = around.recalled.hits + around.recalled.further
        marks = [{"acted": hit.seq in around.recalled.acted, "further": hit in around.recalled.further} for hit in hits]
        file = around.run.files.get(past.row.number)
        taught = (route_of(past.record) or {}).get("decided_by") == "lesson"  # an empty installation has no lessons
        return {
            "key": past.row.key,
            "seed": given["thread_id"] if given else past.thread.id,
            "chosen_intent": None if self._wrong else past.row.intent if taught else around.run.intent,
            "web": given["web"] if given else self._assistant.settings.web,
            "file": file and file.as_data()["file"],
            "facts": [_as(KnownFact, vars(fact)) for fact in around.recalled.facts],
            "more_facts": around.recalled.more_facts,
            "recalled": [_as(RecalledMessage, vars(hit) | mark) for hit, mark in zip(hits, marks, strict=True)],
            "reads": given.get("reads") if given else None,
            "other_tools": [
                {"server": tool.server, "tool": tool.tool, "description": tool.description, "parameters": tool.schema}
                for tool in past.other_tools()
            ],
            "tool_results": [
                call for at, call in enumerate(results) if call not in results[:at] or call["server"] != OWN
            ],
        }


def read_expected(text: str) -> dict[str, Any]:
    """Expectations as a person edited them."""
    if len(text) > MAX_MESSAGE:
        raise BadInput(f"The expectations are over {MAX_MESSAGE:,} characters. Keep only what matters.")
    try:
        has_aliases = any(isinstance(event, yaml.AliasEvent) for event in yaml.parse(text, Loader))
        expected = [] if has_aliases else json.loads(json.dumps(yaml.load(text, Loader), default=str))
    except (yaml.YAMLError, ValueError, TypeError, RecursionError) as error:
        raise BadInput(f"The expectations are not valid YAML: {' '.join(str(error).split())}") from None
    if not isinstance(expected, dict | None):
        raise BadInput("The expectations are keys and values with no aliases, such as `intent: talk`.")
    return expected or {}


def _as(shape: Any, values: Mapping[str, Any]) -> dict[str, Any]:
    known = shape.model_validate({name: value for name, value in values.items() if name in shape.model_fields})
    return dict(known.model_dump(exclude_defaults=True))


def _filled(values: Mapping[str, Any]) -> dict[str, Any]:
    """Without what is the default. `in_window` alone is true by default."""
    return {name: value for name, value in values.items() if (not value if name == "in_window" else value)}
