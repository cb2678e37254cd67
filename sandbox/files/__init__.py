"""Reading and writing the files that people edit, and saying what is wrong with them."""
