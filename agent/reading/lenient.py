"""Bases for a request that a model fills. A provider without schemas sends nulls and odd values."""

from typing import Any

from pydantic import BaseModel, field_validator, model_validator


class BlanksAreDefaults(BaseModel):
    """A null or an empty value is the default. Any other fault fails the request, as it should before a write."""

    @model_validator(mode="before")
    @classmethod
    def _without_blanks(cls, given: Any) -> Any:
        return {name: value for name, value in given.items() if value} if isinstance(given, dict) else given


class Lenient(BaseModel):
    """An odd value in a field that has a default is no reason to lose the rest."""

    @field_validator("*", mode="wrap")
    @classmethod
    def _or_default(cls, value: Any, read: Any, info: Any) -> Any:
        try:
            return read(value)
        except ValueError:
            if (field := cls.model_fields[info.field_name]).is_required():
                raise
            return field.get_default()
