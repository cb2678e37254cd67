"""A level, its players and a clock; with scripts going in and traces coming out."""
