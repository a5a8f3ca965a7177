"""How a message passes between skills: the path it takes, what a reading may say beside its request, and the reply."""
