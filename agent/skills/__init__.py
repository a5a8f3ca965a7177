"""One package a skill, whose `skill.py` defines `SKILL`. A small skill may be a single module."""
