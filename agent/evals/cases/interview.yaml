# What counts as an answer in a mock interview.
# The messages and expectations are model-written. A turn with no `writes` must write nothing.
now: 2027-01-11 10:00  # a Monday
conversations:
- name: asides-en
  turns:
  - say: Let's do a mock job interview
    intent: interview.practice
    data: {number: 1}
  - say: hmm I'm stuck, what kind of thing should I say here?
    needs_model: true
    state: {interview: {count: 1, lacks: stuck}}
  - say: sorry, could you repeat the question?
    needs_model: true
    state: {interview: {count: 1, lacks: repeat}}
  - say: マリアと申します。大学で経営学を学んでおります。本日はよろしくお願いいたします。
    may_write: memory_facts
    intent: interview.practice
    data: {number: 2}
    without_model: {data: {finished: false}}
  - say: ok that's enough for today, how did I do?
    needs_model: true
    data: {finished: true, report: {present: true}}

- name: answers-that-sound-like-requests
  turns:
  - say: 面接の練習をお願いします
    intent: interview.practice
  - say: グエンと申します。毎週金曜日までに課題を提出することを、三年間続けてきました。
    may_write: memory_facts
    intent: interview.practice
    data: {number: 2}
  - say: 前のアルバイト先は残業が月30時間ありましたが、最後までやめずに続けました。
    may_write: memory_facts
    intent: interview.practice
    data: {number: 3, finished: false}
  - press: 終了
    data: {finished: true}

- name: leaving-zh
  turns:
  - say: 我想练一下日企面试
    intent: interview.practice
  - say: 这个问题是啥意思啊，没听懂
    needs_model: true
    readable_in: zh
    state: {interview: {count: 1, lacks: 没听懂}}
  - say: 等下，我不是要面试，我是想练在便利店打工怎么接待客人，你当客人
    needs_model: true
    may_write: memory_facts
    intent: talk
  - say: いらっしゃいませ。お弁当は温めますか。
    needs_model: true
    intent: talk
