"""A mock job interview."""

from ...moved import names_of

__getattr__ = names_of(__name__, "skill")
