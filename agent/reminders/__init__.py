"""Deadline reminders that reach a phone, through Apprise, while no page is open."""
