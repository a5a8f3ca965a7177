"""What news does to an application and its deadlines."""

import pytest

from mcp_server.refusal import Refusal


def test_one_company_under_any_name_is_one_application_and_one_users(hunt):
    hunt.set("楽天", "entry_sheet")
    hunt.set("乐天", "test")
    hunt.set("Rakuten", "first_interview")
    hunt.set("楽天カード")
    hunt.set("ひかり商会")
    hunt.set("株式会社ひかり商会", "entry_sheet", "done")
    assert hunt.board() == [
        ("楽天", "first_interview", "ahead", None),
        ("楽天カード", "interested", "ahead", None),
        ("ひかり商会", "entry_sheet", "done", None),
    ]
    (found,) = hunt.listed("楽天グループ株式会社")
    assert [event.stage for event in found.history] == ["entry_sheet", "test", "first_interview"]
    assert type(hunt)("someone else").listed("楽天") == []


def test_a_passed_step_is_completed_the_next_is_added_and_undo_takes_back_both(hunt):
    hunt.set("楽天", "second_interview", date="2027-01-14")
    before = hunt.listed(), hunt.deadlines()
    change = hunt.change(
        {"company": "楽天", "stage": "second_interview", "status": "passed"},
        {"company": "楽天", "stage": "final_interview", "date": "2027-01-27", "time": "14:00"},
    )
    assert hunt.board() == [("楽天", "final_interview", "ahead", "2027-01-27 14:00")]
    assert hunt.deadlines() == [("楽天 二次面接", "2027-01-14", True), ("楽天 最終面接", "2027-01-27", False)]
    assert hunt.undo(change).effects == hunt.undo(change).effects
    assert (hunt.listed(), hunt.deadlines()) == before


@pytest.mark.parametrize(
    "own",
    [
        {"title": "Rakuten final interview"},
        {"title": "楽天の面接（オンライン）"},
        {"title": "最終面接", "company": "楽天グループ株式会社"},
    ],
)
def test_a_deadline_that_the_user_added_is_moved_and_never_doubled(hunt, own):
    hunt.deadline("add", date="2027-01-27", time="14:00", **own)
    hunt.set("乐天", "final_interview", date="2027-01-27")
    hunt.set("楽天", date="2027-01-29")
    assert hunt.deadlines() == [(own["title"], "2027-01-29", False)]
    assert hunt.listed()[0].next == "2027-01-29 14:00"


def test_next_follows_the_deadline(hunt):
    (due,) = hunt.set("NRI", "test", date="2027-01-12").effects[0].application.deadlines
    hunt.deadline("update", id=due.id, date="2027-01-13", title="やること")
    assert hunt.listed()[0].next == "2027-01-13"
    hunt.deadline("delete", id=due.id)
    assert hunt.listed()[0].next is None


def test_later_dates_and_old_news_do_not_move_the_stage(hunt):
    for stage, day in (("entry_sheet", "08"), ("test", "12"), ("first_interview", "20")):
        hunt.set("NRI", stage, date=f"2027-01-{day}")
    assert hunt.board() == [("NRI", "entry_sheet", "ahead", "2027-01-08")]
    hunt.set("NRI", "test", "done")
    assert hunt.board() == [("NRI", "test", "done", "2027-01-08")]
    hunt.set("NRI", "entry_sheet", "done")
    hunt.set("NRI", "interested")
    assert hunt.board() == [("NRI", "test", "done", "2027-01-20")]


def test_a_rejection_removes_the_steps_to_come_and_nothing_else(hunt):
    hunt.set("富士通", "first_interview", date="2027-01-20")
    hunt.deadline("add", title="交通費の精算", company="富士通", date="2027-01-30")
    hunt.deadline("add", title="富士通の事例の小テスト", date="2027-01-31")
    (effect,) = hunt.set("Fujitsu", "test", "failed").effects
    assert [(each.outcome, each.deadline.title) for each in effect.deadlines] == [("deleted", "富士通 一次面接")]
    assert [due.title for due in effect.application.deadlines] == ["交通費の精算"]
    assert [(e.stage, e.status) for e in effect.application.history[1:]] == [("test", "failed"), ("rejected", "ahead")]
    assert len(hunt.deadlines()) == 2


def test_two_postings_are_told_apart(hunt):
    hunt.set("ソニー", "entry_sheet", role="エンジニア")
    hunt.set("Sony", "test", role="企画", date="2027-01-12")
    with pytest.raises(Refusal, match="several"):
        hunt.set("索尼", "offer")
    with pytest.raises(Refusal, match="already"):
        hunt.set("索尼", role="企画", new_role="エンジニア")
    assert [each.next for each in hunt.listed("ソニー")] == [None, "2027-01-12"]


def test_a_correction_replaces_the_entry_and_renames_its_deadline(hunt):
    hunt.set("楽天", "final_interview", date="2027-01-27")
    hunt.set("楽天", "second_interview", correction=True)
    assert [event.stage for event in hunt.listed()[0].history] == ["second_interview"]
    assert hunt.deadlines() == [("楽天 二次面接", "2027-01-27", False)]


def test_news_given_to_the_wrong_company_is_reverted(hunt):
    hunt.set("楽天", "test")
    hunt.set("楽天", "first_interview", date="2027-01-20")
    hunt.change({"action": "revert", "company": "楽天"}, {"company": "ソニー", "stage": "first_interview"})
    assert [each[:2] for each in hunt.board()] == [("楽天", "test"), ("ソニー", "first_interview")]
    assert hunt.deadlines() == []


def test_a_key_writes_once_and_another_wording_replaces_the_first(hunt):
    edit = {"company": "楽天", "stage": "test", "date": "2027-01-12"}
    first = hunt.change(edit, key="k", request="a")
    again = hunt.change(edit | {"date": "2027-01-13"}, key="k", request="a")
    assert (again.id, again.replayed, hunt.listed()[0].next) == (first.id, True, "2027-01-12")
    edited = hunt.change({"company": "ソニー"}, key="k", request="b")
    assert [effect.outcome for effect in edited.taken_back] == ["removed"]
    assert (hunt.board(), hunt.deadlines()) == ([("ソニー", "interested", "ahead", None)], [])


def test_all_edits_or_none_and_a_removal_comes_back_whole(hunt):
    hunt.set("楽天", "test", date="2027-01-12", note="SPI")
    before = hunt.listed(), hunt.deadlines()
    with pytest.raises(Refusal, match="company name"):
        hunt.change({"company": "楽天", "stage": "withdrawn"}, {"company": "あ" * 101})
    removal = hunt.change({"action": "remove", "company": "Rakuten"})
    assert (hunt.listed(), hunt.deadlines()) == ([], [])
    hunt.undo(removal)
    assert (hunt.listed(), hunt.deadlines()) == before


def test_an_old_undo_loses_nothing_that_was_recorded_since(hunt):
    added = hunt.set("楽天", "first_interview", date="2027-01-08")
    moved = hunt.set("楽天", "first_interview", "passed")
    hunt.set("楽天", "final_interview", date="2027-01-27", note="逆質問を3つ")
    before = hunt.listed(), hunt.deadlines()
    for change in (moved, added):
        assert hunt.undo(change).effects == []
        assert (hunt.listed(), hunt.deadlines()) == before


@pytest.mark.parametrize("when", [{"date": "2027-01-20"}, {"date_to_follow": True}])
@pytest.mark.parametrize("day, stage", [("2027-01-10", "entry_sheet"), ("2027-01-04", "first_interview")])
def test_a_date_alone_completes_no_deadline(hunt, when, day, stage):
    hunt.deadline("add", title="日立 ES締切", date=day)
    hunt.set("日立", "first_interview", **when)
    assert hunt.listed()[0].stage == stage
    assert not any(done for _, _, done in hunt.deadlines())
