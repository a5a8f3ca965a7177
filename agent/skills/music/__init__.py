"""A song for a mood or a request."""

from ...moved import names_of

__getattr__ = names_of(__name__, "skill")
