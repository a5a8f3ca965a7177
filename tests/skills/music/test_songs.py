import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from agent.skills.music.songs import (
    Wish,
    asks_about_the_song,
    asks_for_another,
    is_allowed,
    pick_from_list,
    read_wish,
    remember,
)
from agent.skills.music.songs.book import find, song_key, songs
from agent.skills.music.songs.vocabulary import GENRES, MOODS, TAGS


def converse(*messages, emotion=None):
    recent, picks = [], []
    for message in messages:
        wish = read_wish(message, emotion, recent)
        picks.append(pick_from_list(wish, recent, message))
        recent = remember(picks[-1], wish, recent)
    return picks


def tags(pick):
    return set(find(pick.artist, pick.song).tags)


def test_the_list_is_whole():
    assert len({song_key(song.artist, song.title) for song in songs()}) == len(songs()) >= 150
    assert {tag for song in songs() for tag in song.tags} - {"ko", "none"} == set(TAGS)
    assert all(set(song.tags) & set(MOODS) and set(song.tags) & set(GENRES) for song in songs())


def test_every_song_and_artist_can_be_asked_for_in_every_spelling():
    for song in songs():
        assert read_wish(f"play {song.titles[-1]} by {song.artists[-1]}", None, []).title == song.title
    for name, artist in {name: song.artist for song in songs() for name in song.artists}.items():
        assert read_wish(f"{name}の曲", None, []).artists == [artist]


@pytest.mark.parametrize(
    ("text", "title"),
    [
        ("Play the song Billie Jean, please", "Billie Jean"),
        ("Lemonって曲ある？", "Lemon"),
        ("我想听晴天", "晴天"),
        ("「群青」をかけて", "群青"),
        ("I had a perfect day yesterday, any song?", ""),
        ("给朋友推荐一首歌", ""),
    ],
)
def test_a_title_counts_only_where_it_is_meant(text, title):
    wish = read_wish(text, None, [])
    assert (wish.title, wish.unknown) == (title, "")


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("元気が出る曲が聴きたい", {"cheer"}),
        ("悲しい曲じゃなくて明るい曲", {"upbeat"}),
        ("I'm sad, any music?", {"warm"}),
        ("a sad song please", {"sad"}),
        ("Got any J-rock?", {"ja", "rock"}),
        ("有没有适合学习的音乐", {"focus"}),
        ("来首中文摇滚", {"zh", "rock"}),
        ("おすすめの曲を教えて", set()),
        ("recommend me a good song", set()),
        ("给我推荐一首好听的歌", set()),
    ],
)
def test_moods_and_genres(text, wanted):
    (pick,) = converse(text)
    assert set(read_wish(text, None, []).tags) == wanted <= tags(pick) and pick.matched


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("椎名林檎の曲を教えて", "椎名林檎"),
        ("a sad song by Metallica", "Metallica"),
        ("some polka music please", "polka"),
        ("play Anti-Hero by Taylor Swift", "Anti-Hero"),
        ("来一首薛之谦的歌", "薛之谦"),
        ("播放周杰伦的青花瓷", "青花瓷"),
        ("Chinese reggae", "reggae"),
    ],
)
def test_no_match_is_said(text, named):
    (pick,) = converse(text)
    assert not pick.matched and "no match" in pick.translation["en"] and named in pick.translation["en"]


@pytest.mark.parametrize(
    "another", ["もう一曲", "他には？", "another one", "Something else, please", "再来一首", "还有吗"]
)
def test_another_one_keeps_the_mood_and_varies_song_and_artist(another):
    assert asks_for_another(another)
    picks = converse("落ち着く曲", *[another] * 15, emotion="happy")
    assert all("calm" in tags(pick) for pick in picks)
    assert all(len({pick.artist for pick in picks[start : start + 11]}) == 11 for start in range(6))


@pytest.mark.parametrize(
    "text", ["another question", "次の課題は？", "他の会社は？", "还有什么作业", "もう一度言って", ""]
)
def test_other_things_are_not_another_song(text):
    assert not asks_for_another(text)


def test_another_one_can_change_the_mood_or_the_artist():
    _, brighter = converse("sad rock music", "もっと明るいのがいい")
    assert {"upbeat", "rock"} <= tags(brighter)
    first, second, other = converse("Jay Chouの曲", "another one", "a different artist")
    assert first.artist == second.artist == "周杰倫" != other.artist


def test_an_artist_who_runs_out_is_said_once():
    *theirs, out, after = converse("Adele please", *["another one"] * 3)
    assert [pick.artist for pick in theirs] == ["Adele"] * 2
    assert "recently" in out.translation["en"] and after.matched and "Adele" not in (out.artist, after.artist)


def test_what_is_refused_stays_refused():
    assert not any("rock" in tags(pick) for pick in converse("an angry song, but not rock", *["another"] * 5))


def test_the_rules_see_through_spellings():
    recent = [{"artist": "周杰倫", "song": "告白氣球"}, {"artist": "Radiohead", "song": "Creep"}]
    assert not is_allowed("Jay Chou", "告白气球 (Live)", Wish(artists=["周杰倫"]), recent)
    assert not is_allowed("周杰伦", "夜曲", Wish(request="a song"), recent, asked_for="song")
    assert is_allowed("周杰伦", "夜曲", Wish(artists=["周杰倫"]), recent)
    assert is_allowed("Radiohead", "Airbag", read_wish("レディオヘッドの曲", None, []), recent, "レディオヘッド")


WORDS = [
    "another",
    "もう一曲",
    "not ",
    "以外",
    "Ado",
    "の曲",
    "play ",
    "rock",
    "「",
    "」",
    "sad",
    " by ",
    "Lemon",
    "{x}",
]


@settings(derandomize=True, max_examples=60, deadline=None, database=None)
@given(st.lists(st.lists(st.sampled_from(WORDS) | st.text(max_size=5), max_size=6).map("".join), max_size=11))
def test_any_conversation_gets_songs_with_no_repeat(messages):
    assert len({(pick.artist, pick.song) for pick in converse(*messages)}) == len(messages)


@pytest.mark.parametrize(
    ("text", "unknown"),
    [
        ("a song to cook to", "cook"),
        ("a song about cats", "cats"),
        ("料理しながら聞く曲", "料理"),
        ("猫についての曲を教えて", "猫"),
        ("适合打扫的时候听的歌", "打扫"),
        ("recommend a song for me", ""),
        ("a song to listen to", ""),
        ("music for studying", ""),
        ("私に合う曲を教えて", ""),
    ],
)
def test_a_purpose_that_the_list_does_not_know_is_admitted(text, unknown):
    wish = read_wish(text, None, [])
    assert wish.unknown == unknown
    assert ("no match" in pick_from_list(wish, [], "seed").translation["en"]) == bool(unknown)


def test_turning_a_song_down_or_narrowing_the_wish_asks_for_another():
    asking = [
        "not this one",
        "I don't like it",
        "不好听",
        "別の人",
        "something happier",
        "in Chinese please",
        "ジャズがいい",
    ]
    assert [text for text in asking if not asks_for_another(text)] == []
    assert not any(map(asks_for_another, ["I love it, thanks!", "疲れた", "I'm happy", "我不喜欢数学", "我要睡了"]))


def test_a_question_about_the_song_is_not_a_request():
    assert all(map(asks_about_the_song, ["谁唱的？", "この曲の意味は？", "What is this song about?"]))
    assert not asks_about_the_song("この曲は知ってる、別の曲")
