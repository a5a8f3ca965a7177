import pytest

from tests.support.endpoint import Answer, fields_of

UNCLEAR = "zxqv"


def route_of(assistant, user, text):
    outcome = assistant.chat(user, text)
    return assistant.state(assistant.thread(user, outcome.thread_id))["route"]


def test_a_clear_message_costs_no_routing_call(model_assistant, endpoint, user):
    assert route_of(model_assistant, user, "こんにちは、お元気ですか")["decided_by"] == "classifier"
    assert endpoint.asking_for("intent") == []


def test_an_unclear_message_is_put_to_the_model(model_assistant, endpoint, user):
    endpoint.queue({"intent": "kadai.reminder", "reason": "A course code."})
    route = route_of(model_assistant, user, UNCLEAR)
    assert (route["intent"], route["decided_by"], route["reason"]) == ("kadai.reminder", "model", "A course code.")
    (request,) = endpoint.asking_for("intent")
    assert request["temperature"] == 0
    assert all(skill.when in request["messages"][0]["content"] for skill in model_assistant.skills)


@pytest.mark.parametrize("answer", [{"intent": "no.such.skill"}, "not JSON", Answer(status=429)])
def test_a_useless_answer_keeps_the_local_choice(model_assistant, endpoint, user, answer):
    endpoint.script = lambda request: answer if "intent" in fields_of(request) else None
    route = route_of(model_assistant, user, UNCLEAR)
    assert (route["intent"], route["decided_by"]) == ("talk", "classifier")
    assert endpoint.asking_for("intent")
