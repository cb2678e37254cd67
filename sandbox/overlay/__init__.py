"""Draws a player, their vectors and their contenders. The window and a host game both use it."""
