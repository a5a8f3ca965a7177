"""Recognises a message that signals suicidal thoughts, self-harm or acute danger, and answers it with care."""
