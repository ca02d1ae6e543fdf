"""Runs the engine against a store and the platforms: load, decide, commit, send."""
