"""Employers: one rated, or several compared. The cards, the page and the commands share its wording."""
