from playwright.sync_api import expect

from tests.support.browser import say, settle


def test_a_correction_is_marked_in_the_chat_and_kept_in_the_notebook(start_app, endpoint, page):
    app = start_app(**endpoint.env)
    page.goto(app.url)
    reason = "<b>好き</b> takes :red[が]"
    correction = {"original": "私は猫を好きです。", "corrected": "私は猫が好きです。", "reason": reason}
    endpoint.queue({"suggestion": correction["corrected"], "corrections": [correction]}, {"suggestion": ""})
    reply = say(page, "私は猫を好きです。")
    expect(reply.locator("del")).to_have_text("を")
    expect(reply.locator("ins")).to_have_text("が")
    expect(reply).to_contain_text(reason)
    expect(reply).to_contain_text("Polite")
    expect(say(page, "今日はいい天気ですね。")).to_contain_text("Already natural")

    page.goto(f"{app.url}/notebook")
    notes = page.locator('[class*="st-key-note-"]')
    expect(notes).to_contain_text([reason])
    page.get_by_role("button", name="Add a word").click()
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_role("alert")).to_have_text("Type the word to save.")
    page.get_by_role("textbox", name="Word").fill("=面接")
    page.get_by_role("textbox", name="Meaning").fill("*interview*")
    page.get_by_role("button", name="Save").click()
    expect(notes).to_contain_text(["*interview*", "私は猫が好きです。"])
    settle(page)
    with page.expect_download() as download:
        page.get_by_role("button", name="Export for Anki").click()
    assert '"&#61;面接"\t"*interview*"' in download.value.path().read_text("utf-8-sig")

    search = page.get_by_role("textbox", name="Search", exact=True)
    search.fill("面接")
    search.press("Enter")
    expect(notes).to_have_count(1)
    settle(page)
    notes.get_by_role("button", name="Delete").click()
    expect(page.get_by_text("No note matches.")).to_be_visible()
    page.get_by_role("button", name="Undo").click()
    expect(notes).to_contain_text(["=面接"])
    settle(page)
    notes.get_by_role("button", name="Edit").click()
    page.get_by_role("textbox", name="Meaning").fill("my own words")
    page.get_by_role("button", name="Save").click()
    expect(notes).to_contain_text(["my own words"])
    settle(page)
    page.get_by_role("button", name="Undo").click()
    expect(notes).to_contain_text(["*interview*"])


def test_an_answer_is_markdown_and_a_role_play_labels_a_rules_correction(start_app, endpoint, page):
    page.goto(start_app(**endpoint.env).url)
    table = "You can use either one in speech.\n\n| Word | Tone |\n|---|---|\n| から | plain |\n| ので | softer |"
    endpoint.queue({"kind": "answer", "reply": table, "unverified": True})
    answer = say(page, "When do I use から instead of ので?")
    expect(answer.locator("td")).to_have_count(4)
    expect(answer).to_contain_text("Unverified")
    endpoint.queue({"kind": "start_role", "role": "大家", "suggestion": ""})
    line = say(page, "大家さんの役をやってください。昨日は部屋が寒いでした。")
    expect(line).to_contain_text("Mended by a grammar rule")
    page.get_by_role("button", name="ロールプレイを終了").click()
    expect(page.get_by_text("The role-play is over")).to_be_visible()
