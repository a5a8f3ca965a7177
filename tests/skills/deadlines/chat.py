"""A conversation that must stay with the deadlines skill."""


class Chat:
    def __init__(self, assistant, user):
        self.assistant, self.user, self.thread_id = assistant, user, None

    def _answered(self, outcome):
        assert (outcome.status, outcome.intent) == ("done", "kadai.reminder"), outcome
        self.thread_id = outcome.thread_id
        return outcome.data

    def say(self, *texts):
        return [self._answered(self.assistant.chat(self.user, text, self.thread_id)) for text in texts][-1]

    @property
    def thread(self):
        return self.assistant.thread(self.user, self.thread_id)

    def replay(self, turn, text=None):
        return self._answered(self.assistant.travel.replay(self.thread, turn, text=text).outcome.result())

    def add(self, *titles):
        for day, title in enumerate(titles, 1):
            self.assistant.call_tool(self.user, "add_deadline", title=title, date=f"2099-01-{day:02}")

    def open(self, field="title"):
        return [item[field] for item in self.assistant.call_tool(self.user, "list_deadlines")["deadlines"]]
