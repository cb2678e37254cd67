"""A character's own art and sounds: reading their files, and choosing what plays."""
