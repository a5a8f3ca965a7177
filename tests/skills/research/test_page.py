"""The Knowledge page."""

from streamlit.testing.v1 import AppTest

from agent.skills.research import tools
from pages.widgets import access


def page(opened):
    import streamlit as st

    from pages import research
    from pages.widgets import session

    session.begin(opened)
    research.render()
    if st.session_state.get("adding"):  # AppTest cannot keep a dialog open
        research._add()


def test_replacing_a_note_can_be_undone(model_assistant, user, monkeypatch):
    url = "https://example.org/visa"
    saved = model_assistant.call_tool(user, tools.SAVE, url=url, title="Visa", summary="Mine", reliability=0.5)

    def stored():
        note = model_assistant.call_tool(user, tools.GET, result_id=saved.id)
        return note.title, note.summary, note.reliability

    monkeypatch.setattr(access, "current_user", lambda: user)
    app = AppTest.from_function(page, args=(model_assistant,), default_timeout=60)
    app.session_state["adding"] = True
    app.run()
    for field, text in zip(
        [app.text_input[1], app.text_area[0], app.text_input[2]], ["New", "Other", url], strict=True
    ):
        field.set_value(text)
    app.number_input[0].set_value(0.9)
    app.checkbox[0].check()
    app.button[-1].click().run()
    assert stored() == ("New", "Other", 0.9)
    app.button("note-undo").click().run()
    assert not app.exception and stored() == ("Visa", "Mine", 0.5)
