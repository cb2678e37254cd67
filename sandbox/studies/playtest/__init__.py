"""Blind comparisons of characters: the plan, the trials, the results and the report."""
