import asyncio
import gc

from agent.skills.companies import hints


class Turn:
    pass


async def test_a_failure_after_the_hint_gave_up_is_not_reported_as_lost(monkeypatch):
    reported, started, late = [], asyncio.Event(), asyncio.Event()

    async def claim(turn):
        started.set()
        await late.wait()
        raise ConnectionError

    monkeypatch.setattr(hints, "_claim", claim)
    asyncio.get_running_loop().set_exception_handler(lambda loop, context: reported.append(context))
    turn = Turn()
    hint = asyncio.ensure_future(hints.weigh(turn, "any"))
    await started.wait()
    hint.cancel()
    await asyncio.wait([hint])
    late.set()
    await asyncio.wait([hints._claims.pop(turn)])
    del hint
    gc.collect()
    assert reported == []
