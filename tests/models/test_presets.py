from langchain_openai import ChatOpenAI

from agent.models.providers import PROVIDERS


def offered(provider):
    return {provider.model, *(each.successor for each in provider.retired.values())} - {""}


def test_the_installed_library_marks_no_preset_deprecated():
    names = offered(PROVIDERS["openai"]) | {PROVIDERS["openrouter"].model.removeprefix("openai/")}
    for name in names:
        profile = ChatOpenAI(model=name, api_key="unused").profile
        assert profile, f"langchain-openai does not know {name}: check agent/models/presets.toml"
        assert profile.get("status") != "deprecated", f"{name} is deprecated: update agent/models/presets.toml"


def test_no_default_or_successor_has_an_end_date():
    for provider in PROVIDERS.values():
        assert not offered(provider) & set(provider.retired)
