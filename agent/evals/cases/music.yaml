# How many songs, and new ones.
# The messages and expectations are model-written. A turn with no `writes` must write nothing.
now: 2027-01-11 10:00  # a Monday
conversations:
- name: five-en
  turns:
  - say: gimme five Japanese songs for a morning run
    intent: music.recommend
    data: {songs: {count: 5}, songs.*.song: {distinct: true}}
  - say: two more please
    intent: music.recommend
    data: {songs: {count: 2}, songs.*.song: {fresh: true}}
  - say: I went to karaoke with three friends last night, so fun
    needs_model: true
    intent: talk

- name: three-ja
  turns:
  - say: 寝る前に聴ける曲を3曲教えて
    intent: music.recommend
    data: {songs: {count: 3}, songs.*.song: {distinct: true}}
  - say: 別のも1曲お願い
    intent: music.recommend
    data: {song: {fresh: true}}

- name: four-zh
  turns:
  - say: 来四首适合下雨天听的日文歌
    intent: music.recommend
    data: {songs: {count: 4}, songs.*.song: {distinct: true}}
  - say: 换一首吧
    intent: music.recommend
    data: {song: {fresh: true}}
  - say: 先不听歌了，“歌词”用日语怎么读
    needs_model: true
    intent: talk
    says_any: [かし, kashi]
