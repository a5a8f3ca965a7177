"""What the company skills, cards, page and commands share."""
