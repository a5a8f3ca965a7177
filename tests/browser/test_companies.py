import pytest
from playwright.sync_api import expect

from tests.skills.companies import support
from tests.support.browser import go_to, replies, say, settle


@pytest.fixture
def services():
    mock = support.Services()
    mock.answer = lambda path, query: (200, support.positivedb())
    yield mock
    mock.close()


def test_download_upload_filter_and_compare(start_app, services, page):
    app = start_app(**services.env)
    app.chat("トヨタのESは来週の金曜が締切です。登録して")
    page.goto(app.url)
    first = say(page, "トヨタの残業は？")
    expect(first.locator(".mg-co-dates")).to_contain_text("ES")
    first.get_by_role("button", name="Download the ministry's data").click()
    again = first.get_by_role("button", name="Show again with the new data")
    again.wait_for()
    settle(page)
    again.click()
    expect(replies(page).last.locator(".mg-co")).to_contain_text("30.5 hours a month")
    settle(page)

    go_to(page, "Job hunting", "Companies")
    page.get_by_role("tab", name="Add or remove data").click()
    for name, content, outcome in (
        ("<b>.pdf", b"%PDF", "This is a PDF"),
        ("pay.csv", support.employees(), "6 rows taken"),
    ):
        settle(page)
        page.locator("input[type=file]").set_input_files({"name": name, "mimeType": "text/csv", "buffer": content})
        expect(page.get_by_text(f"{name[-4:]}: {outcome}")).to_be_visible()
    settle(page)
    page.get_by_role("tab", name="Find").click()
    page.get_by_label("Pay at least").fill("800")
    page.keyboard.press("Enter")
    grid = page.get_by_test_id("stDataFrame")
    expect(grid.locator("tbody tr")).to_have_count(3)
    settle(page)
    expect(page.get_by_text("The 3 with both figures")).to_be_visible()
    grid.click(position={"x": 17, "y": 17})
    page.get_by_role("button", name="Compare in chat").click()

    card = replies(page).last
    expect(card.get_by_test_id("stVegaLiteChart")).to_be_visible()
    expect(card.locator(".mg-co-table")).to_contain_text("¥8,500,000")
    leader = card.locator(".mg-co-ranking li").first
    expect(leader).to_contain_text("日産")
    settle(page)
    for dimension in ("Workplace", "Stability"):
        card.get_by_role("slider", name=dimension).press("Home")
    expect(leader).to_contain_text("トヨタ")
    found = say(page, "carmakers with pay over 8M yen")
    expect(found.locator(".mg-co-found tbody tr")).to_have_count(2)
    expect(found.locator(".mg-co-found")).to_contain_text("EDINET annual report")

    say(page, "トヨタの残業は月15時間、初任給は26万円")
    go_to(page, "Job hunting", "Companies")
    page.get_by_role("tab", name="Add or remove data").click()
    settle(page)
    row = page.locator("[class*=st-key-own-]", has_text="Overtime")
    row.get_by_role("button", name="Change").click()
    page.get_by_role("spinbutton", name="Overtime", exact=True).fill("18")
    page.get_by_role("button", name="Save", exact=True).click()
    expect(row).to_contain_text("18 hours")
    settle(page)
    row.get_by_role("button", name="Remove").click()
    expect(row).to_have_count(0)
    expect(page.get_by_text("Starting pay ¥260,000")).to_be_visible()
    for hours in (18, 15):
        assert f"{hours}時間" in app.chat("元に戻して", "undoing")["data"]["text"]
    assert "Traceback" not in app.log
