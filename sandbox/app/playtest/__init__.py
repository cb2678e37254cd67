"""The window that a tester sees."""
