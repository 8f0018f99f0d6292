"""Checks of arguments, files, progress bars and workers. Nothing here knows soccer."""
