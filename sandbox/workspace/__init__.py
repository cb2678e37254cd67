"""A workspace's files: finding, reading, watching and saving them."""
