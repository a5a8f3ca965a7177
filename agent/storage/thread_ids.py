"""A thread's id is the name that its user gave it. If another user's thread had that name, their tag follows it."""

import hashlib

_MARK = "\x01"  # no name holds it, so nobody can name a tagged id


def tag_of(user_id: str) -> str:
    return _MARK + hashlib.sha256(user_id.encode(errors="replace")).hexdigest()[:16]


def ids_for(user_id: str, name: str) -> list[str]:
    """The ids that this user's thread of that name can have."""
    return [name, name + tag_of(user_id)]


def name_of(thread_id: str) -> str:
    return thread_id.partition(_MARK)[0]


def untagged(user_id: str, json: str) -> str:
    """Ids stand at any depth of a record, also in its keys, so they are made names again in the text."""
    if (tag := r"\u0001" + tag_of(user_id)[1:]) not in json:
        return json
    backslash = r"\\"  # after which `u0001` is somebody's own text, and no escape
    return backslash.join(part.replace(tag, "") for part in json.split(backslash))
