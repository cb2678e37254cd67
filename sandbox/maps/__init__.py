"""Tiled and LDtk maps. `importing` holds the order of the steps."""
