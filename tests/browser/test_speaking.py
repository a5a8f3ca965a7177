"""Voice in through real Whisper, the interview, and reading help, as a user meets them."""

import re
from datetime import date, timedelta

import pytest
from playwright.sync_api import expect

from agent.models.speech_voice import synthesize
from tests.support.browser import box, chromium, chromium_path, new_page, say, settle, turn


@pytest.mark.timeout(900)  # The first run downloads Whisper.
@pytest.mark.skipif(not chromium_path(), reason="Chromium is not installed")
def test_a_spoken_deadline_is_stored_with_its_date(start_app, tmp_path):
    due = date.today() + timedelta(days=40)
    spoken = tmp_path / "deadline.wav"
    spoken.write_bytes(wav := synthesize(f"ええと。{due.month}月{due.day}日までに、数学のレポートを提出します。"))
    app = start_app()
    microphone = "--use-fake-ui-for-media-stream", "--use-fake-device-for-media-stream"
    with chromium(*microphone, f"--use-file-for-fake-audio-capture={spoken}%noloop") as browser:
        page = new_page(browser)
        page.goto(app.url)
        settle(page)
        box(page).fill("メモ：")
        page.get_by_test_id("stChatInputMicButton").click()
        finish = page.get_by_test_id("stChatInputApproveButton")
        finish.wait_for()
        page.wait_for_timeout(len(wav) / 48 + 1500)  # As long as it takes to say.
        finish.click()
        expect(page.locator(".st-key-dictation")).to_be_visible()

        page.reload()  # The recording is not lost.
        heard = page.locator(".st-key-dictation textarea")
        expect(heard).to_have_value(re.compile("レポート"), timeout=800_000)
        expect(heard).to_have_value(re.compile("^メモ："))
        assert app.api.get("/threads").json()["threads"] == []

        page.goto(f"{app.url}/?thread={app.chat('こんにちは')['session_id']}")
        expect(page.get_by_text("Unsent recordings in other conversations: 1")).to_be_visible()
        expect(heard).to_have_count(0)
        page.get_by_role("button", name="Move here").click()
        expect(heard).to_have_value(re.compile("^メモ："))
        settle(page)
        heard.fill(heard.input_value().removeprefix("メモ：").strip().replace("数学", "統計学"))
        page.locator(".st-key-dictation").get_by_role("button", name="Send").click()
        expect(turn(page, 2).get_by_role("button", name="Listen")).to_be_visible()
        expect(heard).to_have_count(0)

    [stored] = app.chat("締め切りを見せて")["data"]["kadai_list"]
    assert stored["date"] == due.isoformat() and "統計学" in stored["title"]


def test_an_interview_its_report_and_reading_help(start_app, page):
    app = start_app()
    page.goto(app.url)
    expect(say(page, "模擬面接を3問お願いします")).to_contain_text("自己紹介")
    expect(say(page, "はじめまして。リンと申します。大学で経済学を勉強しています。")).to_contain_text("志望した理由")
    expect(say(page, "僕は貴社の*製品*が好きだからです。")).to_contain_text("Follow-up")
    report = say(page, "去年のインターンは面白いでした。")
    expect(report.locator(".mg-reply")).to_be_in_viewport()
    for expected in ("内容", "長さ", "敬語", "「僕は貴社の*製品*が好きだからです。」", "面白かったです", "16字"):
        expect(report.locator(".mg-reply")).to_contain_text(expected)

    # Furigana are off, and the marks arrive once the dictionary has loaded.
    report.locator(".mg-above", has_text="御社").first.click()
    card = page.locator(".mg-word-card")
    expect(card).to_contain_text(re.compile("おんしゃ.*N1.*your company"))
    expect(page.locator("ruby")).to_have_count(0)
    card.get_by_role("button").click()
    expect(card).to_contain_text("Saved")
    page.keyboard.press("Escape")

    turn(page, 1).get_by_role("button", name="Slowly").click()
    page.wait_for_function("document.querySelector('audio')?.currentTime > 0")
    expect(turn(page, 1)).to_contain_text("Nagoya Institute of Technology")
