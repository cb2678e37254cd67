"""Blind comparisons of characters: the plan, the trials and the results."""
