"""The draft tools, on the shared tool server."""

from functools import partial

import pytest

from agent.errors import ToolError


@pytest.fixture
def call(assistant, user):
    return partial(assistant.call_tool, user)


def save(call, *texts, key="", request="", **edit):
    edit = edit if "id" in edit else {"title": "自己PR", **edit}
    return call(
        "draft_save", edits=[{**edit, "versions": [{"text": text} for text in texts]}], key=key, request=request
    )


def texts(call, id):
    return [version["text"] for version in call("draft_get", id=id)["versions"]]


def test_versions_are_kept_counted_and_undone_one_change_at_a_time(call):
    first = save(call, "一\r\n二 \n", "一二三")
    id = first["drafts"][0]["id"]
    second, third = save(call, "四", id=id, title="強み"), save(call, "五", id=id)
    assert save(call, "五", id=id)["id"] is None
    assert [each["characters"] for each in third["drafts"][0]["versions"]] == [3, 3, 1, 1]
    for _ in range(2):
        assert call("draft_undo", change_id=second["id"])["drafts"][0]["title"] == "自己PR"
    assert texts(call, id) == ["一\n二", "一二三", "五"]
    call("draft_undo", change_id=third["id"])
    deleted = call("draft_delete", id=id)
    assert call("draft_list")["total"] == 0
    call("draft_undo", change_id=deleted["id"])
    assert texts(call, id) == ["一\n二", "一二三"]
    assert call("draft_undo", change_id=first["id"])["removed"] == ["自己PR"]


def test_a_key_writes_once(call):
    first, again = save(call, "一", key="a"), save(call, "壱", key="a")
    id = first["drafts"][0]["id"]
    assert (again["id"], again["drafts"][0]["id"]) == (first["id"], id)
    save(call, "二", id=id, key="b")
    assert call("draft_list", before="b")["drafts"][0]["text"] == "壱"
    save(call, "弐", id=id, key="b")
    assert save(call, "一", key="a")["id"] is None  # a later version stands on it
    assert texts(call, id) == ["壱", "弐"] and call("draft_list")["total"] == 1


def test_a_draft_belongs_to_an_application_made_later_and_outlives_it(call):
    save(call, "志望動機です。", company="Nintendo")
    save(call, "別の会社です。", company="ひかり商会", kind="email")
    id = call("application_change", edits=[{"company": "任天堂"}])["effects"][0]["application"]["id"]
    [draft] = call("draft_list", application=id)["drafts"]
    assert (draft["company"], draft["applications"]) == ("Nintendo", [id])
    call("application_change", edits=[{"action": "remove", "id": id}])
    assert call("draft_list", company="任天堂株式会社")["drafts"] == [draft | {"applications": []}]
    assert call("draft_list", company="株式会社ひかり商会", kind="email", query="別の")["total"] == 1


def test_refusals_change_nothing(assistant, call, user):
    change = save(call, "一")
    id, stranger = change["drafts"][0]["id"], partial(assistant.call_tool, f"not-{user}")
    for code, attempt in [
        ("bad_draft_text", lambda: save(call, "二", " \n", id=id)),
        ("incomplete_draft", lambda: save(call, "二", title=" ")),
        ("draft_changed", lambda: save(call, "二", id=id, after=2)),
        ("no_draft", lambda: save(stranger, "二", id=id)),
        ("no_draft", lambda: stranger("draft_delete", id=id)),
        ("no_change", lambda: stranger("draft_undo", change_id=change["id"])),
    ]:
        with pytest.raises(ToolError) as refused:
            attempt()
        assert refused.value.refusal == code
    assert texts(call, id) == ["一"] and not stranger("draft_list")["drafts"]


def test_a_draft_stays_with_a_renamed_application_unless_that_is_another_employer(call):
    for old, new, stays in (("ひかり商会", "ひかり商事", True), ("任天堂", "ソニー", False)):
        save(call, old, company=old)
        call("application_change", edits=[{"company": old}, {"company": old, "new_company": new}])
        assert [each["text"] for each in call("draft_list", company=new)["drafts"]] == [old] * stays
