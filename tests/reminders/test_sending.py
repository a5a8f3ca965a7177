"""Apprise itself, against loopback mocks."""

import datetime as dt
import email
import email.policy
import time
from dataclasses import replace

import pytest

from agent.errors import BadInput, Forbidden
from agent.reminders.sending import PROBLEMS
from agent.reminders.service import Reminders
from agent.reminders.store import Policy, Store
from agent.settings import Settings
from tests.reminders.support import Mailbox, Phone


@pytest.fixture
def replica(assistant, user):
    """Another process's view of the shared Assistant's data, with the web on."""

    def make(ahead=0, **env):
        settings = Settings({**assistant.settings.env, "MADOGUCHI_WEB": "on", "no_proxy": "127.0.0.1", **env})
        return Reminders(replace(assistant.engine.services, settings=settings), lambda: time.time() + ahead)

    yield make
    assistant.reminders.remove(user)


def add(assistant, user, title, hours):
    due = dt.datetime.now(assistant.settings.timezone) + dt.timedelta(hours=hours)
    assistant.call_tool(user, "add_deadline", title=title, date=f"{due:%Y-%m-%d}", time=f"{due:%H:%M}")


def test_a_failed_reminder_is_shown_and_sent_again_once(assistant, user, replica, caplog):
    caplog.set_level("INFO")
    assistant.save_preferences(user, interface="ja")
    add(assistant, user, "統計レポート", 2)
    add(assistant, user, "Long ago", -50)
    with Phone() as phone:
        Store(assistant.db).save(user, f"ntfy://{phone.host}/private-topic")
        assistant.run(assistant.reminders.send_due())
        assert (phone.received, assistant.reminders.status(user).problem) == ([], PROBLEMS["web_off"])
        phone.status = 500
        for _ in range(2):
            assistant.run(replica().send_due())
        status = replica().status(user)
        assert (len(phone.received), status.problem, status.retrying) == (1, PROBLEMS["refused"], 1)
        assert assistant.call_tool(user, "take_reminders")["reminders"][-1]["new"]
        phone.status = 200
        for ahead in (70, 900):
            assistant.run(replica(ahead).send_due())
    assert [each["title"] for each in phone.received] == ["締め切りのお知らせ"] * 2
    assert "統計レポート" in phone.received[1]["message"] and "Long ago" not in phone.received[1]["message"]
    assert (replica().status(user).problem, "private-topic" in caplog.text) == (None, False)


def test_with_sign_in_the_policy_holds_when_saving_and_when_sending(assistant, user, replica):
    shared = replica(MADOGUCHI_MULTI_USER="on")
    add(assistant, user, "Essay", 2)
    with Phone() as phone:
        address = f"json://{phone.host}/hook"
        with pytest.raises(Forbidden):
            shared.save(user, address)
        shared.save_policy(Policy(["webhook"]))
        Store(assistant.db).save(user, address)
        assert shared.test(user) == PROBLEMS["private"]
        shared.save_policy(Policy(["ntfy"], private=True))
        assistant.run(shared.send_due())
        assert (phone.received, shared.status(user).problem) == ([], PROBLEMS["not_allowed"])
        shared.save_policy(Policy(["webhook"], private=True))
        assistant.run(shared.send_due())
    shared.save_policy(Policy())
    assert ["Essay" in each["message"] for each in phone.received] == [True]


def test_an_email_is_plain_text(assistant, user, replica):
    with pytest.raises(BadInput):
        replica().save(user, "discord://only-an-id")
    add(assistant, user, "<b>履歴書</b> Bcc: x@example.org", 2)
    with Mailbox() as mailbox:
        Store(assistant.db).save(user, f"mailto://{mailbox.host}?from=app@example.org&to=me@example.org")
        assistant.run(replica().send_due())
    [mail] = [email.message_from_bytes(each, policy=email.policy.default) for each in mailbox.received]
    assert (mail["Subject"], mail["Bcc"], mail.get_content_type()) == ("Deadline reminder", None, "text/plain")
    assert "<b>履歴書</b>" in mail.get_content()


def test_an_address_pasted_in_the_chat_is_not_kept(assistant, user):
    assistant.chat(user, "hello, https://discord.com/api/webhooks/12/very-private", user)
    assert "very-private" not in assistant.export(assistant.thread(user, user))
