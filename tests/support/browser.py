"""What a person does in the chat, for Playwright's `page`."""

import shutil
from contextlib import contextmanager

from playwright.sync_api import expect, sync_playwright

_FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--disable-background-networking",
    "--disable-component-update",
    # A test's page lives for seconds: optimising its scripts and collecting its garbage would cost more than they save.
    "--js-flags=--no-opt --no-maglev --min-semi-space-size=64 --initial-old-space-size=512",
    "--disable-smooth-scrolling",
    # Every frame is drawn by the processor, and Playwright searches the page once a frame while it waits.
    "--fake-vsync-rate=15",
    "--num-raster-threads=1",
    "--disable-partial-raster",
]
PATIENCE_MS = 60_000
expect.set_options(timeout=PATIENCE_MS)


def chromium_path():
    names = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")  # the lightest first
    return next(filter(None, map(shutil.which, names)), None)


@contextmanager
def chromium(*flags):
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium_path(), args=[*_FLAGS, *flags])
        try:
            yield browser
        finally:
            browser.close()


def new_page(browser, **options):
    """Options are Playwright's: color_scheme="dark", locale="ja-JP", viewport=…"""
    usual = {"viewport": {"width": 1400, "height": 900}, "locale": "en-US", "reduced_motion": "reduce"}
    page = browser.new_context(**usual | options).new_page()
    page.set_default_timeout(PATIENCE_MS)
    return page


def box(page):
    return page.get_by_test_id("stChatInputTextArea")


def replies(page):
    return page.locator('[class*="st-key-reply-"]')


def turn(page, number):
    return page.locator(f".st-key-turn-{number}")


def settle(page):
    """Waits until no reply is under way and the page has been drawn."""
    expect(page.locator(".mg-live")).to_have_count(0)
    expect(page.get_by_test_id("stApp")).to_have_attribute("data-test-script-state", "notRunning")


def send(page, text):
    box(page).fill(text)
    box(page).press("Enter")


def say(page, text):
    """Sends a message and returns its finished reply. The first one may wait for the router to be trained."""
    box(page).wait_for()
    settle(page)
    keys = page.locator('[class*="st-key-turn-"]').evaluate_all("all => all.map(each => each.className)")
    number = 1 + max((int(key.split("st-key-turn-")[1].split()[0]) for key in keys), default=0)
    send(page, text)
    reply = turn(page, number).locator('[class*="st-key-reply-"]')
    expect(reply.locator('a[href*="inspector"], textarea').first).to_be_visible(timeout=3 * PATIENCE_MS)
    settle(page)
    return reply


def go_to(page, menu, name):
    """Opens a page by the navigation."""
    page.get_by_test_id("stTopNavSection").filter(has_text=menu).first.click()
    page.get_by_role("menuitem", name=name).click()


def sidebar_thread(page, title):
    return page.get_by_test_id("stSidebar").locator(".mg-option", has_text=title)


def view(page, name):
    """Opens one of the inspector's tabs."""
    settle(page)
    page.get_by_role("tab", name=name, exact=True).click()
