"""Runs turns: the event loop, the runner, and the work that follows a reply."""
