"""`search_spotify_track` against loopback stand-ins for Spotify and iTunes."""

import base64

import pytest
from fastmcp import Client, FastMCP
from fastmcp.exceptions import ToolError

from agent.skills.music.tools import Track
from mcp_server.music import tools
from mcp_server.music.matching import best_match
from tests.skills.music.mock_stores import LEMON, itunes, mock_stores, spotify


@pytest.fixture
def stores(monkeypatch):
    with mock_stores() as server:
        for name, value in server.env.items():
            monkeypatch.setenv(name, value)
        yield server


@pytest.fixture
def keys(stores, monkeypatch):
    monkeypatch.setenv("SPOTIFY_CLIENT_ID", "id")
    monkeypatch.setenv("SPOTIFY_CLIENT_SECRET", "hunter2")


@pytest.fixture
def search(stores):
    tools.register(server := FastMCP())

    async def search(artist=LEMON[0], song=LEMON[1], **more):
        async with Client(server) as client:
            result = await client.call_tool("search_spotify_track", {"artist": artist, "song": song, **more})
        return result.structured_content

    return search


async def test_itunes_confirms_the_original_and_is_asked_once(stores, search):
    stores.replies["/search"] = [itunes(("Cover Band", "Lemon"), ("米津玄師", "LOSER"), LEMON)]
    track = await search()
    assert (track["confirmed"], track["source"], track["url"]) == (True, "itunes", "https://music.test/2")
    assert await search() == track and "iTunes" in track["credit"]
    ((_, query, _),) = stores.seen
    assert (query["term"], query["country"], query["entity"]) == ("米津玄師 Lemon", "JP", "song")


async def test_a_store_may_use_another_script(stores, search):
    stores.replies["/search"] = [itunes(("ジェイ・チョウ", "晴天"))]
    assert not (await search("周杰倫", "晴天"))["confirmed"]
    assert (await search("周杰倫", "晴天", artist_aliases=["ジェイ・チョウ"]))["confirmed"]


@pytest.mark.parametrize(
    ("reply", "reason"),
    [
        (itunes(), "not_found"),
        ((200, {"results": [None, {"kind": "podcast"}]}), "not_found"),
        ((500, ""), "unavailable"),
        ((200, "<html>"), "unavailable"),
        ((200, []), "unavailable"),
        ((None, 0), "unavailable"),
    ],
)
async def test_a_miss_is_an_unconfirmed_link_and_is_not_remembered(stores, search, reply, reason):
    stores.replies["/search"] = [reply, itunes(("AC/DC", "T.N.T. #1?"))]
    track = await search("AC/DC", "T.N.T. #1?")
    assert (track["confirmed"], track["reason"]) == (False, reason)
    assert track["url"] == "https://open.spotify.com/search/AC%2FDC%20T.N.T.%20%231%3F"
    assert (await search("AC/DC", "T.N.T. #1?"))["confirmed"]


async def test_a_silent_store_is_given_up(stores, search, monkeypatch):
    monkeypatch.setattr(tools, "STORE_TIMEOUT", 0.05)
    stores.replies["/search"] = [(None, 5)]
    assert (await search())["notes"] == ["iTunes did not answer in time."]


@pytest.mark.parametrize("reply", [(403, ""), (403, itunes()[1]), (429, "")])
async def test_a_limit_is_not_a_miss_and_is_respected(stores, search, reply):
    stores.replies["/search"] = [reply]
    assert [(await search())["reason"] for _ in range(2)] == ["unavailable"] * 2 and len(stores.seen) == 1


async def test_only_https_links_are_passed_on(stores, search):
    stores.replies["/search"] = [itunes(LEMON, trackViewUrl="javascript:void(0)", previewUrl="http://music.test/a")]
    track = await search()
    assert track["url"].startswith("https://open.spotify.com/search/") and track["preview_url"] is None


async def test_spotify_comes_first_and_its_token_is_kept_until_refused(stores, search, keys):
    expired = 401, {"error": {"status": 401}}
    stores.replies["/v1/search"] = [spotify(LEMON), expired, spotify(("Ado", "Re: 唱"))]
    track = await search()
    assert (track["source"], track["preview_url"], track["artwork_url"]) == ("spotify", None, None)
    assert (await search("Ado", "Re: 唱"))["source"] == "spotify"
    token, first, *later = stores.seen
    assert token[1:] == ({"grant_type": "client_credentials"}, "Basic " + base64.b64encode(b"id:hunter2").decode())
    assert first[1:] == (
        {"q": "track:Lemon artist:米津玄師", "type": "track", "market": "JP", "limit": "10"},
        "Bearer t",
    )
    assert [path for path, *_ in later] == ["/v1/search", "/api/token", "/v1/search"]


@pytest.mark.parametrize(
    ("path", "reply", "note"),
    [
        ("/api/token", (400, {"error": "invalid_client"}), "refused the keys"),
        ("/api/token", (503, "upstream error"), "HTTP 503"),
        ("/v1/search", (403, {"error": {"status": 403}}), "Premium"),
        ("/v1/search", (429, {"error": {"status": 429}}), "limiting"),
        ("/v1/search", spotify(), "does not list"),
    ],
)
async def test_itunes_stands_in_for_spotify(stores, search, keys, path, reply, note):
    stores.replies[path] = [reply]
    track = await search()
    assert track["source"] == "itunes" and note in track["notes"][0] and "hunter2" not in str(track)


async def test_web_off_calls_nobody(stores, search, keys, monkeypatch):
    monkeypatch.setenv("MADOGUCHI_WEB", "off")
    assert (await search())["reason"] == "web_off" and stores.seen == []
    with pytest.raises(ToolError, match="artist"):
        await search(artist=" ")


@pytest.mark.parametrize(
    ("asked", "listed", "same"),
    [
        (("Beatles", "Let it be"), ("The Beatles", "Let It Be - Remastered 2009"), True),
        (("Kenshi Yonezu", "ｌｅｍｏｎ"), ("Yonezu Kenshi", "Lemon"), True),
        (("米津玄師", "打上花火"), ("DAOKO×米津玄師", "打上花火"), True),
        (("Beyonce", "Halo"), ("Beyoncé", "Halo (feat. Nobody)"), True),
        (("Queen", "Somebody to Love"), ("Queen Tribute Band", "Somebody to Love"), False),
        (("Ado", "新時代"), ("Ado", "新時代 (Instrumental)"), False),
        (("Adele", "Hello"), ("Adele", "Hello Again"), False),
        (("Simon & Garfunkel", "The Boxer"), ("Simon and Garfunkel", "The Boxer"), True),
    ],
)
def test_both_artist_and_title_must_agree(asked, listed, same):
    track = Track(artist=listed[0], song=listed[1], confirmed=True, source="itunes", url=None)
    assert (best_match([track], [asked[0]], [asked[1]]) is track) == same
