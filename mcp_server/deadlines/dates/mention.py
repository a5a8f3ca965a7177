"""What the parser says about one date in a text."""

from agent.skills.deadlines.repeat import Repeat, Unit
from agent.skills.deadlines.tools import Clock, DaysOff, Holiday, Mention, Moment, Problem, Role

__all__ = ["Clock", "DaysOff", "Holiday", "Mention", "Moment", "Problem", "Repeat", "Role", "Unit"]
