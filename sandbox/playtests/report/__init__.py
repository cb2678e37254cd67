"""A playtest's results as a page and a spreadsheet. Nothing here runs a module."""
