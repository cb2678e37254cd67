"""A character's numbers, written out for another engine."""
