"""Why a model call failed, in plain words."""

import math
import re

from ...errors import ModelError
from ...phrase import Phrase
from ...text.secrets import redact
from ..endpoint import Endpoint
from .failures import Refusal

_KEY = Phrase(
    "モデルの提供元がAPIキーを受け付けませんでした（{status}）。設定でキーを確認して、もう一度試してください。",
    "The model provider refused the API key ({status}). Check the key in Settings, then retry.",
    "模型服务商拒绝了 API 密钥（{status}）。请在设置中检查密钥后重试。",
)
_FORBIDDEN = Phrase(
    "モデルの提供元に利用を拒否されました（403）。APIキーの権限と、この地域から使えるかを確認してください。",
    "The model provider denied access (403). Check what the API key may use, and that your region is served.",
    "模型服务商拒绝了访问（403）。请检查 API 密钥的权限，以及所在地区是否可用。",
)
_LIMIT = Phrase(
    "モデルの利用上限に達しました（429）。少し待つか、残高を確認して、もう一度試してください。",
    "The model provider's rate limit or quota was reached (429). Wait a moment or check your credit, then retry.",
    "已达到模型服务商的频率或额度上限（429）。请稍候或检查余额后重试。",
)
_SPENT = Phrase(
    "モデルの残高または利用枠を使い切りました。提供元で残高を確認するか、設定で別のモデルを選んでください。",
    "The account's credit or quota is used up. Check it with the provider, or choose another model in Settings.",
    "账户的余额或额度已用完。请到服务商处查看，或在设置中选择其他模型。",
)
_UNKNOWN_MODEL = Phrase(
    "モデル「{name}」が見つかりません（404）。設定でモデル名とアドレスを確認してください。",
    "The provider does not know the model “{name}” (404). Check its name and the address in Settings.",
    "服务商找不到模型“{name}”（404）。请在设置中检查模型名称和地址。",
)
_REFUSED = Phrase(
    "モデルの提供元がエラーを返しました{status}。もう一度試すか、設定を確認してください。",
    "The model provider answered with an error{status}. Retry, or check Settings.",
    "模型服务商返回了错误{status}。请重试或检查设置。",
)
_STATUS = Phrase("（{status}）", " ({status})", "（{status}）")
_TOO_LONG = Phrase(
    "モデルが一度に読める長さを超えました。メッセージを短くするか、設定のコンテキスト長をモデルに合わせてください。",
    "This is more than the model can read at once. Shorten the message, or correct the context size in Settings.",
    "内容超出了模型一次能读取的长度。请缩短消息，或在设置中填写模型实际的上下文长度。",
)
_FOREIGN = Phrase(
    "モデルのアドレスから、チャットの返事ではないものが届きました。設定のアドレスと、ネットワークのログインを確認してください。",
    "The model's address answered with something that is no chat reply. "
    "Check the address in Settings, and whether the network wants you to sign in.",
    "模型地址返回的不是聊天回复。请检查设置中的地址，以及网络是否需要登录。",
)
_WAIT = Phrase("{time}待つよう求められています。", "It asks you to wait {time}.", "服务商要求等待 {time}。")
_UNITS = (
    (3600, Phrase("{n}時間", "{n} hours", "{n} 小时")),
    (60, Phrase("{n}分", "{n} minutes", "{n} 分钟")),
    (1, Phrase("{n}秒", "{n} seconds", "{n} 秒")),
)
_SAID = Phrase("提供元の説明：「{cause}」", "The provider said: “{cause}”", "服务商的说明：“{cause}”")
_DECLINED = Phrase(
    "モデルの提供元がこの内容への回答を控えました。言い方を変えて試してください。",
    "The model provider declined to answer this. Try other words.",
    "模型服务商拒绝回答此内容。请换个说法再试。",
)
NO_TOOLS = Phrase(
    "このモデルはツールを使えません。設定で、ツールに対応したモデルを選んでください。",
    "This model cannot use tools. Choose one that can in Settings.",
    "该模型无法使用工具。请在设置中选择支持工具的模型。",
)
NO_PROXY = Phrase(
    "プロキシ経由でモデルに接続できませんでした。プロキシが動いているか、設定のアドレスが正しいかを確認してください。",
    "The model could not be reached through the proxy. Check that the proxy is running, and the address in Settings.",
    "无法通过代理连接到模型。请确认代理正在运行，并检查设置中的地址。",
)
TIMEOUT = Phrase(
    "モデルが{seconds}秒間応答せず、タイムアウトしました。もう一度試してください。",
    "The model timed out: it sent nothing for {seconds} seconds. Retry in a moment.",
    "模型超时：{seconds} 秒内没有响应。请稍后重试。",
)
UNREACHABLE = Phrase(
    "モデルに接続できませんでした。ネットワークと設定のアドレスを確認して、もう一度試してください。",
    "The model could not be reached. Check the network and the address in Settings, then retry.",
    "无法连接到模型。请检查网络和设置中的地址后重试。",
)
ENDLESS = Phrase(
    "モデルの出力がいつまでも終わらないため、止めました。もう一度試すか、設定で別のモデルを選んでください。",
    "The model's output went on without end, so it was stopped. Retry, or choose another model in Settings.",
    "模型的输出一直没有结束，已停止。请重试，或在设置中选择其他模型。",
)
CUT_OFF = Phrase(
    "モデルの返事が途中で切れました。もう一度試してください。",
    "The model's reply was cut off before its end. Retry, or ask for something shorter.",
    "模型的回复中途被截断。请重试。",
)

_BAD_KEY = re.compile("(?:invalid|incorrect|valid) api.key|api.key (?:not valid|expired)", re.IGNORECASE)
_OVERFLOW = re.compile("context[ _](?:length|size|window)|prompt is too long", re.IGNORECASE)
_PART_OF_KEY = re.compile(r"[\w-]{0,20}\*{3,200}[\w-]{0,20}", re.ASCII)
_LONGEST_CAUSE = 300


def refused(refusal: Refusal, endpoint: Endpoint) -> Phrase:
    status, wait = refusal.status, refusal.retry_after or 0
    if refusal.is_foreign:
        phrase = _FOREIGN
    elif refusal.is_spent:
        phrase = _SPENT
    elif status == 401 or _BAD_KEY.search(refusal.cause):
        phrase = _KEY.format(status=status)
    elif by_status := {403: _FORBIDDEN, 404: _UNKNOWN_MODEL.format(name=endpoint.name), 429: _LIMIT}.get(status):
        phrase = by_status
    elif _OVERFLOW.search(refusal.cause):
        phrase = _TOO_LONG
    else:
        phrase = _REFUSED.format(status="" if status == 200 else _STATUS.format(status=status))
    if wait >= 2 and not refusal.is_spent:
        size, unit = next((size, unit) for size, unit in _UNITS if wait >= 2 * size)
        phrase += _WAIT.format(time=unit.format(n=math.ceil(wait / size)))
    return quoting(phrase, refusal.cause, endpoint)


def declined(words: str, endpoint: Endpoint) -> ModelError:
    return ModelError(quoting(_DECLINED, words, endpoint))


def quoting(phrase: Phrase, cause: str, endpoint: Endpoint) -> Phrase:
    """A provider that refuses a key may repeat it, whole or with its middle starred."""
    if len(endpoint.api_key) > 5 and not endpoint.api_key.isalpha():  # "ollama" is an ordinary word
        cause = cause.replace(endpoint.api_key, "***")
    cause = _PART_OF_KEY.sub("***", redact(cause, [endpoint.api_key])[: 2 * _LONGEST_CAUSE])
    cause = cause if len(cause) <= _LONGEST_CAUSE else cause[:_LONGEST_CAUSE] + "…"
    return phrase + _SAID.format(cause=cause) if cause else phrase
