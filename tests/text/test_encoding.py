import datetime as dt
import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from agent.text.encoding import to_utf8

LEAVES = st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False, allow_infinity=False) | st.text()
VALUES = st.recursive(LEAVES, lambda inner: st.lists(inner) | st.dictionaries(st.text() | st.integers(), inner))


@settings(derandomize=True, max_examples=60, deadline=None)
@given(VALUES)
def test_it_reads_back_as_the_standard_encoders_does(value):
    assert json.loads(to_utf8(value)) == json.loads(json.dumps(value))


def test_what_the_quick_encoder_refuses_is_still_written():
    assert to_utf8({1: 2**70, "猫": "\ud800"}).decode() == '{"1":1180591620717411303424,"猫":"?"}'


def test_what_is_no_json_is_refused():
    with pytest.raises(TypeError):
        to_utf8({"day": dt.date(2027, 1, 1)})
