from agent.storage.database import open_database
from agent.storage.notebook import Notebook


def test_notes_are_kept_once(postgres):
    db = open_database(postgres.new_database())
    notebook = Notebook(db)
    for first in (True, False):
        assert notebook.save_word("a", "猫\0", "ねこ", "Cat") is first
        notebook.observe("a", "t", {"corrections": [{"original": "猫を好き", "corrected": "猫が好き"}]})
    assert [note.front for note in notebook.notes("a")] == ["猫を好き", "猫"]
    db.dispose()
