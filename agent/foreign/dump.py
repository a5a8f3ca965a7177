"""The whole database as one JSON document, written a batch at a time."""

import json
from collections.abc import Iterator, Sequence
from functools import partial

from .masking import masked, masked_text
from .source import Source, Tables
from .state import States

_BATCH, _BATCH_CHARACTERS = 500, 2_000_000


def as_json(source: Source) -> Iterator[str]:
    """Threads by id; in each, namespaces by name and checkpoints oldest first.

    No snapshot is held while the output waits to be read, so a pager cannot make the app's log grow.
    """
    yield '{"threads": ['
    last = None
    while batch := source.read(partial(_batch, last)):
        for key, text in batch:
            if last and key[0] == last[0]:
                yield ",\n"
            else:
                name = json.dumps(masked_text(str(key[0])), ensure_ascii=False)
                yield f'{"]}," if last else ""}\n{{"thread_id": {name}, "checkpoints": [\n'
            yield text
            last = key
    yield "]}\n]}\n" if last else "]}\n"


def _batch(after: Sequence[str] | None, tables: Tables) -> list[tuple[tuple[str, str, str], str]]:
    states, found, characters = States(tables), [], 0
    for key in tables.keys_after(after, _BATCH):
        if point := tables.checkpoint(key[0], key[1:]):
            entry = {"id": point.id, "parent": point.parent, "namespace": point.namespace, "step": point.step}
            state = masked(states.at(point), tables.secrets)
            found.append((key, json.dumps(entry | {"state": state}, ensure_ascii=False, default=repr)))
            characters += len(found[-1][1])
            if characters > _BATCH_CHARACTERS:
                break
    return found
