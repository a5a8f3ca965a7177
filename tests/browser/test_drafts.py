"""A draft in the chat and on its page, in the real app."""

from playwright.sync_api import expect

from tests.skills.drafts.texts import ESSAY
from tests.support.browser import replies, settle

ODD = "\n1. **a** <img src=x> :smile: 300~400"


def test_a_draft_is_copied_edited_restored_and_deleted(start_app, page):
    app, fixed = start_app(), ESSAY.replace("御社", "貴社") + ODD
    app.chat(f"Check my entry sheet for Nintendo, 150 characters max\n{ESSAY}{ODD}", "es")
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    page.goto(f"{app.url}/?thread=es")
    paper = page.locator(".mg-draft-text").first
    expect(paper).to_have_text(fixed)
    expect(replies(page).locator(".mg-reply")).not_to_contain_text("パン屋")
    page.get_by_role("button", name="Copy", exact=True).click()
    expect(page.get_by_role("button", name="Copied")).to_be_visible()
    assert page.evaluate("navigator.clipboard.readText()") == fixed

    page.get_by_role("link", name="Edit and versions").click()
    expect(page.locator(".st-key-drafts details ins")).to_have_text("貴社")
    settle(page)
    page.get_by_role("button", name="Edit").click()
    expect(page.locator(".mg-count")).to_contain_text(f"{len(fixed)} characters")
    page.get_by_label("Text", exact=True).fill("あ" * 150 + "\n👩‍💻")
    expect(page.locator(".mg-count")).to_have_text("152 characters / at most 150 characters · 2 over")
    page.get_by_role("button", name="Save", exact=True).click()
    expect(page.locator(".mg-draft-facts")).to_contain_text("version 3152 characters (at most 150 characters)")
    expect(page.locator(".mg-draft-facts")).to_contain_text("Nintendo")
    settle(page)
    page.get_by_role("combobox", name="Version").click()
    page.get_by_role("option", name="version 2").click()
    page.get_by_role("button", name="Go back to this version").click()
    expect(page.locator(".mg-draft-facts")).to_contain_text("version 4")
    settle(page)
    page.locator(".st-key-drafts").get_by_role("button", name="Delete").click()
    expect(page.get_by_text("No drafts yet")).to_be_visible()
    page.get_by_role("button", name="Undo").click()
    expect(paper).to_have_text(fixed)
    settle(page)
    page.locator(".st-key-drafts").get_by_role("button", name="Delete").click()
    expect(page.get_by_text("No drafts yet")).to_be_visible()
    assert app.chat("undo", "another")["data"]["draft"]["version"] == 4
