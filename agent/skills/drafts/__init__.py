"""Drafts: entry-sheet answers, emails and other texts. The model writes; code counts, checks and compares."""
