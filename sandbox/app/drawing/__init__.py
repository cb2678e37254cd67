"""Colours, type and safe drawing; and the pictures that need no window."""
