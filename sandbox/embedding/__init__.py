"""A motor in a Pymunk space that someone else's game owns and steps."""
