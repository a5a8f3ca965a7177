"""Inspect, fork and edit, in Chromium."""

import json

from playwright.sync_api import expect

from tests.support.browser import go_to, replies, say, settle, turn, view
from tests.support.endpoint import Answer
from tests.support.turns import prompt_text, small_talk


def test_inspect_fork_edit_export_and_import(start_app, endpoint, page, tmp_path):
    app = start_app(**endpoint.env, MADOGUCHI_INPUT_PRICE=1, MADOGUCHI_OUTPUT_PRICE=2)
    texts = ["こんにちは", "来週の水曜17時までにレポート", *small_talk(10)]
    for text in texts:
        app.chat(text, "main")
    original = app.api.get("/threads/main").json()["messages"]
    app.api.post("/threads/main/pins", json={"message_id": original[0]["id"]})
    page.goto(f"{app.url}/?thread=main")
    say(page, "おはようございます").get_by_role("link", name="Inspect").click()

    expect(page.locator(".mg-map i")).to_have_count(25)
    assert "thread=main" in page.url and "turn=13" in page.url
    expect(page.locator(".mg-graph .lit")).to_have_text(["●", "route", "talk", "remember", "●"])
    expect(page.locator(".mg-fates .pinned li")).to_have_text(["1こんにちは"])
    expect(page.locator(".mg-fates .summarised").first).to_contain_text("the summary stands for it")
    expect(page.locator(".mg-tiles")).to_contain_text("$0.00")
    sent = [message["content"] for message in endpoint.asking_for("reply")[-1]["messages"]]
    assert page.locator(".mg-sent pre").all_text_contents() == sent

    endpoint.queue(Answer({"reply": "にゃあ"}, attached={"reasoning_content": "A <b>cat</b> mews."}))
    page.get_by_text("Edit and resend this prompt").click()
    page.get_by_role("textbox", name="1 · system").fill("Be a cat.")
    page.get_by_role("button", name="Resend").click()
    expect(page.locator(".mg-pair")).to_contain_text("にゃあ")
    expect(page.locator(".mg-pair details")).to_contain_text("A <b>cat</b> mews.")
    assert endpoint.requests[-1]["messages"][0]["content"] == "Be a cat."

    view(page, "Routing")
    expect(page.locator(".mg-scores li").first).to_contain_text("talk")
    view(page, "Totals")
    expect(page.locator(".mg-tiles")).to_contain_text("Checkpoints")
    view(page, "Compare")
    expect(page.locator(".mg-diff").first).to_contain_text("prompt 1 ↔ 1 (reading the message, writing the reply)")

    page.goto(f"{app.url}/inspector?thread=main&turn=2")
    view(page, "Tool calls")
    expect(page.locator(".mg-tool", has_text="レポート").first).to_contain_text("madoguchi")
    view(page, "State")
    expect(page.locator(".mg-diff td.good", has_text="レポート").first).to_be_visible()

    view(page, "Replay")
    page.get_by_role("button", name="Replay").click()
    expect(page.locator(".st-key-dry-replay .mg-chip")).to_have_text("No change")
    page.get_by_text("Save as a test").click()
    page.get_by_role("textbox", name="Expectations").fill("intent: talk")
    page.get_by_role("button", name="Make the file").click()
    with page.expect_download() as download:
        page.get_by_role("button", name="Download").click()
    assert "intent: talk" in download.value.path().read_text("utf-8")

    view(page, "Time travel")
    editor = page.locator(".st-key-state-editor textarea")
    editor.fill('{"intent": "dance"}')
    page.get_by_role("button", name="Fork with this state").click()
    expect(page.get_by_role("alert")).to_contain_text("intent is 'dance'")
    editor.fill('{"history_summary": "猫が好きな学生。"}')
    page.get_by_role("button", name="Fork with this state").dblclick(delay=30)
    expect(replies(page)).to_have_count(2)
    assert len(app.api.get("/threads").json()["threads"]) == 2
    say(page, "ありがとう")
    assert "猫が好きな学生。" in prompt_text(endpoint.requests[-1])
    branch = page.url
    turn(page, 3).get_by_role("link", name="Inspect").click()
    view(page, "Compare")  # with the same turn of the original
    expect(page.locator(".mg-diff").first.locator("td.good", has_text="猫が好きな学生。")).to_be_visible()
    page.goto(branch)

    turn(page, 2).get_by_role("button", name="Edit").first.click()
    page.get_by_role("dialog").get_by_role("textbox").fill("来週の木曜17時までにレポート")
    page.get_by_role("dialog").get_by_role("button", name="Send").click()
    expect(page.locator(".mg-asked")).to_have_text(["こんにちは", "来週の木曜17時までにレポート"])
    settle(page)
    edited = page.url
    turn(page, 2).get_by_role("button", name="Regenerate").click()
    page.wait_for_url(lambda url: url != edited)
    expect(page.locator('.mg-state section[data-key="kadai_list"] li')).to_have_count(1)
    settle(page)
    expect(turn(page, 2).locator(".mg-version")).to_have_text(["2/2", "2/2"])
    replies(page).get_by_role("button", name="Previous version").click()
    page.wait_for_url(edited)
    after = app.api.get("/threads/main").json()["messages"]
    assert [message["content"] for message in after[:24]] == [message["content"] for message in original]

    turn(page, 1).get_by_role("button", name="Bad reply").click()
    expect(turn(page, 1).get_by_role("button", name="Take back")).to_be_visible()
    go_to(page, "Developer", "Turns")
    expect(page.locator(".mg-found").nth(1)).to_be_visible()
    settle(page)
    page.get_by_role("textbox", name="Words in the message").fill("こんにちは")
    page.keyboard.press("Enter")
    expect(page.locator(".mg-found")).to_have_count(1)
    expect(page.locator(".mg-found")).to_contain_text("thumb down")
    page.locator(".st-key-found-0 a").click()
    expect(page.locator(".mg-turn")).to_contain_text("こんにちは")
    view(page, "Routing")
    (intents := page.get_by_role("combobox", name="This should have been")).click()
    intents.fill("music")
    intents.press("Enter")
    settle(page)
    page.get_by_role("button", name="Teach").click()
    expect(page.get_by_role("button", name="Take back")).to_be_visible()
    assert [lesson["intent"] for lesson in app.api.get("/lessons").json()["lessons"]] == ["music.recommend"]

    page.goto(f"{app.url}/inspector?thread=main")
    page.get_by_role("button", name="Export").click()
    with page.expect_download() as download:
        page.get_by_role("button", name="JSON, with turn records").click()
    download.value.save_as(file := tmp_path / "thread.json")
    assert len(json.loads(file.read_text("utf-8"))["turns"]) == 13
    page.keyboard.press("Escape")
    page.get_by_role("button", name="Import").click()
    page.locator("input[type=file]").set_input_files(file)
    page.get_by_role("button", name="Import thread").click()
    expect(page.locator(".mg-asked").last).to_have_text("おはようございます")
    assert "thread=main" not in page.url and "Traceback" not in app.log
