import asyncio
import itertools

from agent.runtime.lull import CROWD, Lull


def test_work_waits_for_a_busy_crowd_and_then_goes_in_order():
    async def scene():
        turns, done = [CROWD], []
        lull = Lull(lambda: turns[0], itertools.count().__next__)

        async def work(name):
            await lull.wait()
            done.append(name)

        waiting = asyncio.gather(work("first"), work("second"))
        await asyncio.sleep(0.3)
        assert done == []
        turns[0] -= 1
        await waiting
        assert done == ["first", "second"]

    asyncio.run(scene())


def test_a_crowd_that_only_waits_for_its_model_holds_nothing_back():
    looks = []
    lull = Lull(lambda: CROWD, lambda: looks.append(1) or 0.0)

    async def scene():
        await asyncio.gather(*(lull.wait() for _ in range(20)))

    asyncio.run(scene())
    assert 2 <= len(looks) < 20
