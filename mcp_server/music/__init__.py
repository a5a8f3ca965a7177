"""Confirms that a song exists, and finds where to hear it."""
