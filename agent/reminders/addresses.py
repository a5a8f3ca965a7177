"""The services that a reminder can go through, and their addresses. An address is a password."""

import re
from typing import NamedTuple
from urllib.parse import unquote_plus

from ..errors import BadInput
from ..phrase import Phrase

HIDDEN = "[reminder address hidden]"
_LONGEST = 2000


class Service(NamedTuple):
    name: str
    schemes: str
    example: str
    any_host: bool = False
    """The address chooses the server, which could be one inside our network."""
    markup: bool = False
    """It reads mentions or formatting in a message."""
    link: str = ""
    """A pattern for the https address that the service itself hands out."""


# Apprise also has schemes that run programs, write files or call the desktop. Only these are ever passed to it.
SERVICES = {
    "ntfy": Service("ntfy", "ntfy ntfys", "ntfys://ntfy.sh/TOPIC", True, link=r"ntfy\.sh/(?!(?:docs|app)\b)\w"),
    "email": Service("Email", "mailto mailtos", "mailtos://USER:APP_PASSWORD@gmail.com", True),
    "discord": Service(
        "Discord",
        "discord",
        "https://discord.com/api/webhooks/ID/TOKEN",
        markup=True,
        link=r"discord(?:app)?\.com/api/webhooks/",
    ),
    "slack": Service(
        "Slack", "slack", "https://hooks.slack.com/services/A/B/C", markup=True, link=r"hooks\.slack\.com/services/"
    ),
    "line": Service("LINE", "line", "line://ACCESS_TOKEN/USER_ID"),
    "telegram": Service("Telegram", "tgram telegram", "tgram://BOT_TOKEN/CHAT_ID", markup=True),
    "serverchan": Service("ServerChan (WeChat)", "schan", "schan://SEND_KEY", markup=True),
    "wecom": Service(
        "WeCom", "wecombot", "wecombot://KEY", markup=True, link=r"qyapi\.weixin\.qq\.com/cgi-bin/webhook/send"
    ),
    "dingtalk": Service("DingTalk", "dingtalk", "dingtalk://SECRET@TOKEN", markup=True),
    "feishu": Service("Feishu", "feishu", "feishu://TOKEN", markup=True),
    "bark": Service("Bark", "bark barks", "barks://api.day.app/DEVICE_KEY", True),
    "pushover": Service("Pushover", "pover", "pover://USER_KEY@APP_TOKEN"),
    "pushbullet": Service("Pushbullet", "pbul", "pbul://ACCESS_TOKEN"),
    "gotify": Service("Gotify", "gotify gotifys", "gotifys://HOST/TOKEN", True),
    "webhook": Service("Webhook", "json jsons form forms", "jsons://HOST/PATH", True),
}
# Others name local files (`template`, `pgpprv`), switch markup on, or retry by themselves.
OPTIONS = (
    *("to", "from", "name", "user", "pass", "password", "smtp", "port", "mode", "verify"),
    *("auth", "token", "key", "priority", "sound", "thread", "topic", "group"),
)


def _beginning(service: Service) -> str:
    return f"(?:{service.schemes.replace(' ', '|')})://" + (f"|https?://{service.link}" if service.link else "")


_BEGINNINGS = {key: re.compile(_beginning(service), re.I | re.A) for key, service in SERVICES.items()}
_ANYWHERE = re.compile(rf"(?<![a-z0-9])(?:{'|'.join(map(_beginning, SERVICES.values()))})[!#-~]*", re.I | re.A)
_UNKNOWN = Phrase(
    "このアドレスの形式には対応していません。「アドレスの例」を見てください。",
    "That is not the address of a supported service. See the examples.",
    "不支持这种地址，请参考地址示例。",
)
_SHAPE = Phrase(
    "アドレスは1つだけ、空白や全角文字なしで入力してください。パスワードの記号は %40 のように書きます。",
    "Give one address, in ASCII and without spaces. Percent-encode special characters in a password, as in %40.",
    "请只输入一个地址，不含空格和全角字符。密码中的特殊字符请写成 %40 这样的形式。",
)
_OPTION = Phrase(
    "アドレスに使えないオプションがあります。使えるのは {options} です。",
    "The address has an option that is not allowed. These are: {options}.",
    "地址中含有不允许的选项。可用的选项：{options}。",
).format(options=", ".join(OPTIONS))


def service_of(address: str) -> str:
    """A key of SERVICES. Raises BadInput, which quotes nothing of the address."""
    key = next((key for key, beginning in _BEGINNINGS.items() if beginning.match(address)), None)
    if not key:
        raise BadInput(_UNKNOWN)
    if len(address) > _LONGEST or not _ANYWHERE.fullmatch(address) or address.count("://") > 1:
        raise BadInput(_SHAPE)
    options = re.split("[?&;]", address.partition("?")[2])
    if any(unquote_plus(option.partition("=")[0]).lower() not in OPTIONS for option in options if option):
        raise BadInput(_OPTION)
    return key


def hide_addresses(text: str) -> str:
    return _ANYWHERE.sub(HIDDEN, text) if "://" in text else text
