"""Finding, loading, watching and saving the modules and configs of a workspace."""
