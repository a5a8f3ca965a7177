from hypothesis import given
from hypothesis import strategies as st

from agent.reading.path import MOST_PARTS, Path, new_leg

TEXT = st.text("aAİ 曲。\n", max_size=12)


@given(TEXT, st.lists(st.tuples(st.sampled_from("wxyz"), TEXT), max_size=6), st.booleans())
def test_a_part_holds_only_the_users_words_and_each_skill_has_one(message, parts, keeps_one):
    path = Path.of({}, "own")
    path.split(message, parts, keeps_one)
    intents = [leg["intent"] for leg in path.others]
    assert len(intents) == len(set(intents)) <= MOST_PARTS - keeps_one
    assert path.left_out == (len(intents) < len(dict(parts)))
    assert all(line in message for leg in path.others for line in leg["words"].split("\n"))


def test_parts_for_one_feature_get_different_keys_and_other_features_shift_none():
    def suffix(*intents):
        legs = [new_leg(intent, "", "model", at=at) for at, intent in enumerate(intents)]
        for leg in legs[:-1]:
            leg["status"] = "answered"
        return Path(legs, legs[-1]).key_suffix

    assert suffix("kadai.reminder") == suffix("job.application", "company.rating", "kadai.reminder") == ""
    assert suffix("kadai.reminder", "kadai.reminder") == suffix("company.rating", "company.comparison") == "+1"
