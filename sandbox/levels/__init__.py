"""What a level is, and the readers that make one from a file."""
