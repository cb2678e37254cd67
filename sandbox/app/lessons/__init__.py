"""The window, with a lesson's task or its demonstration on show."""
