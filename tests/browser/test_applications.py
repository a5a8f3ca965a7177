from playwright.sync_api import expect

from tests.skills.companies import support
from tests.support.browser import say, settle

SHEET = "会社名,状況,志望度\n<b>ひかり商会</b>,ES提出済,A\n東芝,連絡待ち,B\n"


def click(place, name):
    place.get_by_role("button", name=name).click()


def upload(page, name, content):
    page.locator("input[type=file]").set_input_files({"name": name, "mimeType": "text/csv", "buffer": content})


def test_one_application_from_a_search_to_an_offer(start_app, page):
    app = start_app()
    page.goto(f"{app.url}/companies")
    page.get_by_role("tab", name="Add or remove data").click()
    settle(page)
    upload(page, "pay.csv", support.employees())
    expect(page.get_by_text("6 rows taken")).to_be_visible()
    page.goto(app.url)
    expect(say(page, "companies with pay over 7M yen")).to_contain_text("トヨタ")
    expect(say(page, "I'm interested in the first one").locator(".mg-app-line")).to_contain_text("Interested")
    company = page.locator(".mg-app-name").last.inner_text()
    reply = say(page, "I passed the second interview. The final is on 27 January 2099 at 14:00")
    expect(reply.locator(".mg-app-when")).to_have_text("Tue 27 Jan 2099 14:00")
    say(page, f"{company}から内定をもらいました").get_by_role("link", name="Open the board").click()

    def column(stage):
        return page.locator(f".st-key-application-column-{stage}")

    expect(column("offer").locator(".mg-app-name")).to_have_text([company])
    settle(page)
    click(column("offer"), "Open")
    dialog = page.get_by_role("dialog")
    expect(dialog.locator(".mg-app-history li")).to_contain_text(["Interested", "Second interview", "Final", "Offer"])
    expect(dialog).to_contain_text("Drafts")
    dialog.get_by_role("combobox", name="Stage").fill("Withdrawn")
    page.get_by_role("option", name="Withdrawn").click()
    click(dialog, "Save")
    expect(column("rejected").locator(".mg-app-name")).to_have_text([company])
    settle(page)
    click(page, "Undo")
    expect(column("offer").locator(".mg-app-name")).to_have_text([company])

    settle(page)
    page.get_by_role("radio", name="Import").click()
    upload(page, "就活.csv", SHEET.encode("cp932"))
    expect(page.locator(".mg-app-row").last).to_contain_text("“連絡待ち” is not clear as a stage")
    settle(page)
    click(page, "Import 2")
    expect(column("entry_sheet").locator(".mg-app-name")).to_have_text(["<b>ひかり商会</b>"])
    with page.expect_download() as download:
        click(page, "Export CSV")
    assert f"{company},,Offer" in download.value.path().read_text("utf-8-sig")
