"""Deadlines: reading dates, keeping them for each user, importing and exporting calendars."""
