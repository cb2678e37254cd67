"""Draws the level and the characters in it."""
