"""One copy of what is done to plain text. It imports nothing else of ours, and the tool server shares it."""
