import json
import sys
from pathlib import Path

from playwright.sync_api import expect

from tests.skills.music.mock_stores import LEMON, itunes, mock_stores
from tests.support.browser import say, settle

PROBE = Path(__file__).parents[1] / "tools" / "probe_server.py"


def test_track_cards_and_the_tools_page(start_app, page, tmp_path):
    config = tmp_path / "mcp.json"
    config.write_text(json.dumps({"mcpServers": {"**dead** :smile:": {"command": "no-such-mcp-program"}}}))
    preview = "https://audio-ssl.itunes.apple.com/a.m4a"
    page.route("https://**", lambda route: route.abort())
    with mock_stores() as stores:
        stores.replies["/search"] = [
            itunes(LEMON, previewUrl=None),
            itunes(("Queen", "Bohemian Rhapsody"), previewUrl=preview, artworkUrl100="https://elsewhere.test/a.png"),
            (403, ""),
        ]
        app = start_app(MADOGUCHI_MCP_CONFIG=config, **stores.env)
        page.goto(app.url)

        # No preview, and the card and its link are still there.
        card = say(page, "米津玄師のLemonという曲が聴きたい").locator(".mg-track")
        expect(card.get_by_role("link", name="Listen on iTunes")).to_have_attribute("href", "https://music.test/0")
        expect(card).to_contain_text("courtesy of iTunes")
        expect(card.locator("audio")).to_have_count(0)
        card = say(page, "Play the song Bohemian Rhapsody").locator(".mg-track")
        expect(card.locator("audio")).to_have_attribute("src", preview)
        expect(card.locator("img")).to_have_count(0)
        card = say(page, "another one").locator(".mg-track")
        expect(card).to_contain_text("Unconfirmed")
        expect(card.get_by_role("link", name="Search Spotify")).to_be_visible()

    page.goto(f"{app.url}/tools")
    servers = page.locator('[class*="st-key-mcp-server-"]')
    expect(servers.filter(has_text="**dead** :smile:")).to_contain_text("no-such-mcp-program was not found")

    page.get_by_text("Add a server").click()
    page.get_by_label("Name", exact=True).fill("weather")
    page.get_by_label("Command or URL").fill(f'"{sys.executable}" "{PROBE}"')
    page.get_by_role("button", name="Add and connect").first.click()
    weather = servers.filter(has=page.locator(".mg-server-name", has_text="weather"))
    expect(weather).to_contain_text("Connected")
    settle(page)

    runner = page.locator(".st-key-mcp-runner")
    runner.get_by_role("combobox").click()
    page.keyboard.type("weather__mcp")
    page.get_by_role("option", name="weather__mcp").click()
    runner.get_by_role("button", name="Run").click()
    expect(runner).to_contain_text("Fill in city.")
    runner.get_by_label("city").fill("京都")
    runner.get_by_role("button", name="Run").click()
    expect(runner.locator(".mg-result")).to_contain_text('"city": "京都"')
    runner.get_by_text("without asking").click()
    expect(weather).to_contain_text("allowed")

    weather.get_by_role("button", name="Disable").click()
    expect(weather.locator(".mg-server")).to_contain_text("Disabled")
    assert app.api.get("/health").json()["servers"]["weather"]["status"] == "disabled"
    weather.get_by_role("button", name="Enable").click()
    expect(weather).to_contain_text("Connected")
    weather.get_by_role("button", name="Remove").click()
    page.get_by_role("button", name="Remove it and its settings").click()
    expect(servers).to_have_count(2)
    assert "Traceback" not in app.log
