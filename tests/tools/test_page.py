"""What the Tools page offers to someone who is not an admin."""

import json

from streamlit.testing.v1 import AppTest

from pages.widgets import access


def page(opened):
    from pages import tools
    from pages.widgets import session

    session.begin(opened)
    tools.render()


def test_a_plain_user_changes_only_their_own_permissions(open_assistant, probe, tmp_path, monkeypatch):
    (config := tmp_path / "mcp.json").write_text(json.dumps({"mcpServers": {"p": probe}}))
    opened = open_assistant(MADOGUCHI_MCP_CONFIG=config)
    opened.run(opened.toolbox.ready())
    monkeypatch.setattr(access, "current_user", lambda: "mei")
    monkeypatch.setattr(access, "is_admin", lambda settings: False)
    app = AppTest.from_function(page, args=(opened,), default_timeout=60).run()

    app.selectbox("mcp-tool").select("p__write").run()
    assert not app.exception and not app.button and not app.text_input
    app.toggle[0].set_value(True).run()
    assert (opened.preferences("mei").allowed_tools, opened.preferences("ken").allowed_tools) == (("p__write",), ())

    app.selectbox("mcp-tool").select("madoguchi__search_spotify_track").run()
    assert [button.label for button in app.button] == ["Run"]
