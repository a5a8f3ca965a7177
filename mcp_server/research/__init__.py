"""Web research and the notes that it leaves."""
