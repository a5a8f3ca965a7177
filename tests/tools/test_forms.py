import pytest

from agent.errors import BadInput
from pages.tools.server_form import document_from
from pages.tools.tool_form import arguments_from, fields_of

SCHEMA = {
    "properties": {
        "city": {"type": "string"},
        "days": {"anyOf": [{"type": "integer"}, {"type": "null"}]},
        "scale": {"type": ["number", "null"]},
        "metric": {"type": "boolean"},
        "unit": {"$ref": "#/$defs/Unit"},
        "tags": {"type": "array", "items": {"type": "string"}},
        "filter": {"type": "object"},
        "anything": True,
        "loop": {"$ref": "#/properties/loop"},
    },
    "required": ["city"],
    "$defs": {"Unit": {"type": "string", "enum": ["c", "f"]}},
}


def fill(**entered):
    return arguments_from([(field, entered.get(field.name)) for field in fields_of(SCHEMA)])


def test_each_field_is_read_as_its_type_and_empty_ones_are_left_out():
    assert fields_of(SCHEMA)[4].options == ["c", "f"]
    assert fill(city="007", days="３", scale="", metric=False, tags="雨\n\n風 ", filter='{"a": 1}', anything="x") == {
        "city": "007",
        "days": 3,
        "metric": False,
        "tags": ["雨", "風"],
        "filter": {"a": 1},
        "anything": "x",
    }


@pytest.mark.parametrize("wrong", [{"city": ""}, {"days": "1.5"}, {"days": "true"}, {"scale": "NaN"}, {"filter": "{"}])
def test_a_wrong_field_is_named(wrong):
    with pytest.raises(BadInput, match=next(iter(wrong))):
        fill(**{"city": "京都", **wrong})


def test_a_server_from_the_form():
    local = document_from(" notes ", r'run "C:\My Notes" #1', "KEY=a=b\n")["mcpServers"]["notes"]
    assert local == {"command": "run", "args": [r"C:\My Notes", "#1"], "env": {"KEY": "a=b"}}
    remote = document_from("r", "https://school.test/mcp", "Authorization: Bearer ${T}")["mcpServers"]["r"]
    assert remote["headers"] == {"Authorization": "Bearer ${T}"}
    for wrong in [("", "run", ""), ("a", 'run "x', ""), ("a", "run", "hunter2")]:
        with pytest.raises(BadInput):
            document_from(*wrong)
