"""Reads the lessons that ship, sets one up for a learner, and checks their work."""
