"""Questions answered by running the simulation: checks, measurements, ghosts and explanations."""
