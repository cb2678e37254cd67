"""Hot reload: loading modules, carrying their state into new code, and surviving their faults."""
