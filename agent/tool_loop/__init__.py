"""A bounded ReAct loop for any skill: the model asks for tools, they run, and it reads their results.

It is a subgraph of the skill's node, so each step has a checkpoint and an approval resumes at the step that asked.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from ..phrase import Phrase
from ..turn import Turn
from .calls import DATA_RULE, MAX_TEXT, Call, Outcome, as_data
from .graph import LOOP
from .proposing import MAX_CALLS, MAX_OTHER_TOKENS, MAX_OTHER_TOOLS, SERVER_WAIT
from .steps import Steps
from .tasks import once

__all__ = [
    "DATA_RULE",
    "LOOP",
    "MAX_CALLS",
    "MAX_OTHER_TOKENS",
    "MAX_OTHER_TOOLS",
    "MAX_STEPS",
    "MAX_TEXT",
    "SERVER_WAIT",
    "Call",
    "Outcome",
    "ToolLoop",
    "as_data",
    "once",
]
MAX_STEPS = 6


@dataclass
class ToolLoop:
    turn: Turn
    instructions: str
    own: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """Those of our tools that the model may use, each with the parameters it may set."""
    facts: str = ""
    prepare: Callable[[Call], dict[str, Any]] = lambda call: call.arguments
    """The arguments to use for one of our tools. Raises BadInput to refuse the call."""
    observe: Callable[[Call], str] = lambda call: call.text
    """What the model reads of a successful call. It is called in the order of the calls, and again on a resume."""
    describe: Callable[[Call], Phrase | None] = lambda call: None
    """The live step shown for a call."""
    max_steps: int = MAX_STEPS

    async def run(self) -> Outcome:
        return await Steps(**vars(self)).run()
