import datetime as dt
from zoneinfo import ZoneInfo

from playwright.sync_api import expect

from tests.skills.deadlines.test_import import HEADER, ROWS, calendar, moodle, table
from tests.support.browser import say, settle

TITLE = "**Econ** <b>essay</b> :smile:"


def click(place, name):
    place.get_by_role("button", name=name).click()


def test_a_student_is_reminded_once_and_manages_deadlines_across_a_kill(start_app, page):
    app = start_app(MADOGUCHI_REMINDER_SECONDS=2)
    notice, side = page.locator(".st-key-reminders-notice"), page.locator(".st-key-reminders-side")
    rows = page.locator('[class*="st-key-deadline-row-"]')
    page.goto(app.url)
    reply = say(page, f"{TITLE} due tomorrow 5pm")
    expect(reply.locator(".mg-due-title")).to_have_text(TITLE)
    expect(notice).to_contain_text(TITLE)
    click(notice, "Got it")
    expect(notice).to_have_count(0)

    # One added elsewhere reaches the open tab by itself.
    app.chat("lab report due in 2 hours")
    expect(notice.locator(".mg-due-title")).to_have_text(["lab report"])

    app.restart(kill=True)
    page.goto(f"{app.url}/deadlines")
    expect(side.locator(".mg-due-title")).to_have_text(["lab report", TITLE])
    expect(rows).to_have_count(2)
    expect(notice.locator(".mg-due-title")).to_have_text(["lab report"])  # unread, so it is still there
    above = notice.bounding_box()
    assert above["y"] + above["height"] <= rows.first.bounding_box()["y"]
    click(notice, "Got it")
    expect(notice).to_have_count(0)

    click(rows.filter(has_text="lab report"), "Complete")
    expect(rows.locator(".mg-due-title")).to_have_text([TITLE])
    expect(side.locator(".mg-due-title")).to_have_text([TITLE])
    click(page, "Undo")
    expect(rows).to_have_count(2)

    settle(page)
    click(rows.filter(has_text="Econ"), "Edit")
    page.get_by_label("Title").fill("ES")
    page.get_by_label("Time (optional)").fill("whenever")
    page.get_by_label("Company (optional)").fill("トヨタ")
    click(page, "Save")
    expect(page.get_by_role("dialog")).to_contain_text("Write the time like 17:00.")
    page.get_by_label("Time (optional)").fill("9pm")
    click(page, "Save")
    expect(rows.filter(has_text="トヨタ自動車株式会社")).to_contain_text("21:00")
    expect(page.get_by_role("dialog")).to_have_count(0)
    settle(page)
    click(notice, "Got it")  # its time moved, so it is news again
    expect(notice).to_have_count(0)

    page.get_by_text("Import", exact=True).click()
    page.get_by_label("manaba table").fill(table([HEADER, *ROWS]))
    page.locator(".st-key-deadline-table-preview button").click()
    expect(page.get_by_text("“授業評価” has no due date.")).to_be_visible()
    click(page, "Import 2")
    expect(page.get_by_text("2 added")).to_be_visible()

    settle(page)
    page.get_by_text("Import", exact=True).click()
    events = calendar(moodle(1, "Quiz closes"), moodle(2, "Lecture", "20990110T010000Z", "20990110T020000Z"))
    page.locator("input[type=file]").set_input_files(
        {"name": "a.ics", "mimeType": "text/calendar", "buffer": events.encode()}
    )
    click(page, "Import 1")
    expect(page.get_by_text("1 added")).to_be_visible()
    expect(rows).to_have_count(5)

    with page.expect_download() as download:
        click(page, "Export .ics")
    exported = download.value.path().read_text("utf-8")
    tomorrow = dt.datetime.now(ZoneInfo("Asia/Tokyo")) + dt.timedelta(days=1)
    assert (exported.count("BEGIN:VEVENT"), exported.count("BEGIN:VALARM")) == (5, 10)
    assert f"DTSTART:{tomorrow:%Y%m%d}T120000Z" in exported
    assert "Traceback" not in app.log


def test_a_pasted_text_is_saved_from_the_card_and_a_series_from_the_page(start_app, page):
    app = start_app()
    page.goto(app.url)
    reply = say(page, "Add these deadlines\nEssay due 2 March 2099\nQuiz due 9 March 2099\nCampus closed 20 March 2099")
    rows = reply.locator('[class*="st-key-deadline-row-"]')
    expect(rows.locator(".mg-due-title")).to_have_text(["Essay", "Quiz", "Campus closed"])
    expect(rows.nth(2).get_by_role("checkbox")).not_to_be_checked()
    rows.nth(0).locator("label").click()
    expect(rows.nth(0).get_by_role("checkbox")).not_to_be_checked()
    settle(page)
    click(reply, "Save")
    expect(page.locator(".mg-due.changed .mg-due-title")).to_have_text(["Quiz"])
    expect(rows).to_have_count(0)
    assert [item["title"] for item in app.chat("show my deadlines")["data"]["kadai_list"]] == ["Quiz"]

    # The same app, since starting one is the cost: a series is added, skipped and changed on the page.
    page.goto(f"{app.url}/deadlines")
    rows = page.locator('[class*="st-key-deadline-row-"]').filter(has_text="Diary")
    settle(page)
    click(page.get_by_test_id("stMain"), "Add")  # the thread's title begins with that word too
    page.get_by_label("Title").fill("Diary")
    page.get_by_role("combobox", name="Repeat").click()
    page.get_by_role("option", name="Every day").click()
    page.get_by_label("Or number of times").fill("3")
    click(page, "Save")
    expect(rows).to_contain_text("every day, 3 times")
    settle(page)
    click(rows, "Skip")
    expect(rows).to_contain_text("In 2 days")
    settle(page)
    click(rows, "Edit")
    page.get_by_text("The whole series").click()
    expect(page.get_by_label("Or number of times")).to_have_value("3")
    page.get_by_label("Or number of times").fill("")
    page.get_by_label("Time (optional)").fill("21:00")
    click(page, "Save")
    expect(page.get_by_text("repeats every day 21:00.")).to_be_visible()
