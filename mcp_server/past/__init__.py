"""A user's data as it stood at an earlier time, from today's rows and the journals."""
