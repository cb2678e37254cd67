"""Tiled's maps, tilesets and templates, in XML and in JSON."""
