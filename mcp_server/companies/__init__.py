"""Employers: who a name means, their published figures, and ratings computed from those."""
