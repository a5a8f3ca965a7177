"""The parts that the Assistant's methods work with, and what belongs to a user rather than to a thread."""

from abc import ABC, abstractmethod
from collections.abc import Coroutine
from dataclasses import replace
from typing import Any, overload

from pydantic import ValidationError

from .. import grants
from ..errors import BadInput
from ..inspection.records import Inspection
from ..inspection.transfer.importing import Importer
from ..inspection.travel import Travel
from ..preferences import Preferences
from ..runtime.engine import Engine, Value
from ..runtime.runner import Runner
from ..runtime.validation import first_problem
from ..services import Services
from ..settings import Settings
from ..skill import Skill
from ..state import plain
from ..tools.contract import Result, Tool
from ..tools.toolbox import Toolbox


class AssistantBase(ABC):
    settings: Settings
    skills: list[Skill]
    engine: Engine
    toolbox: Toolbox
    inspection: Inspection
    travel: Travel
    imports: Importer
    _services: Services
    _runner: Runner

    @abstractmethod
    def wake(self) -> None: ...

    def run(self, coroutine: Coroutine[Any, Any, Value]) -> Value:
        return self.engine.run(coroutine)

    def preferences(self, user_id: str) -> Preferences:
        return self._services.threads.preferences(user_id)

    def save_preferences(self, user_id: str, **changes: Any) -> Preferences:
        try:
            chosen = Preferences.model_validate(self.preferences(user_id).model_dump() | changes)
        except ValidationError as error:
            raise BadInput(f"That setting cannot be used ({first_problem(error)}).") from None
        chosen = grants.stamped(chosen, self.toolbox.listing)
        self._services.threads.save_preferences(user_id, chosen)
        return chosen

    @overload
    def call_tool(self, user_id: str, name: Tool[Result], /, **arguments: Any) -> Result: ...
    @overload
    def call_tool(self, user_id: str, name: str, /, **arguments: Any) -> Any: ...
    def call_tool(self, user_id: str, name: Tool[Any] | str, /, **arguments: Any) -> Any:
        """A tool's structured result, outside any turn. Raises ToolError with the cause."""
        if not isinstance(name, str):
            return name.result.model_validate(self.call_tool(user_id, name.name, **plain(arguments)))
        self.wake()
        timezone = self.preferences(user_id).zone(self.settings.timezone).key
        result = self.run(self.toolbox.call(name, arguments, user_id=user_id, timezone=timezone))
        return (result if result.ok else replace(result, text=self._services.redact(result.text))).checked()
