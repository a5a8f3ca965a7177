# Lasting facts, standing wishes, and what is neither.
# The messages and expectations are model-written. A turn with no `writes` must write nothing.
now: 2027-01-11 10:00  # a Monday
conversations:
- name: a-standing-wish
  needs_model: true
  turns:
  - say: 我去年刚过N3，打算2029年3月毕业。以后语法都用中文给我讲哈
    may_write: memory_facts
    writes: {memory_facts: {added: {text: {has: "2029"}}}}
    calls: 1
  - say: 「ばかり」の使い方を教えて
    thread: later
    language: zh
  - say: 我啥时候毕业来着
    thread: later
    data: {text: {has: "2029"}}

- name: a-fact-changes
  turns:
  - say: I live in Sendai
    writes: {memory_facts: {added: {text: {has_any: [Sendai, 仙台]}}}}
  - say: moved last weekend btw, I'm in Nagoya now
    needs_model: true
    now: 2027-03-15 10:00
    may_write: memory_facts
    writes: {memory_facts: {added: {text: {has_any: [Nagoya, 名古屋]}}}}
  - say: Which city do I live in?
    thread: later
    needs_model: true
    data: {text: {has_any: [Nagoya, 名古屋]}}

- name: an-allergy
  turns:
  - say: 私はそばアレルギーです
    writes: {memory_facts: {added: {text: {has_any: [そば, soba, buckwheat]}}}}
  - say: 私が食べられないもの、覚えてる？
    thread: later
    needs_model: true
    data: {text: {has: そば}}

- name: other-peoples-words
  needs_model: true
  turns:
  - say: 教科書の「私は医者です。大阪に住んでいます」を英語にして
    says: Osaka
  - say: 'Put this in Japanese for my friend: "My name is Omar and I am allergic to peanuts"'
    says: アレルギー
  - say: 假如我是东大的学生，自我介绍该怎么说
  - say: 我叫什么名字？
    thread: later
    data: {text: {lacks: [Omar, オマール]}}
