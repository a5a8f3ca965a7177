"""The parts of the Inspector page. A view takes the thread and the turn, as `Inspection.turn` gives it."""
