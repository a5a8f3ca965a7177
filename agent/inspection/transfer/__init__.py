"""Threads as files: export as JSON or Markdown, and import."""
