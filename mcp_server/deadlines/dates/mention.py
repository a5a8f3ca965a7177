"""What the parser says about one date in a text."""

from agent.skills.deadlines.tools import Clock, Mention, Moment, Problem, Role

__all__ = ["Clock", "Mention", "Moment", "Problem", "Role"]
