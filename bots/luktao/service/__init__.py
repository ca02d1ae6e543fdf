"""Takes an event, loads its table, runs the engine and commits the outcome."""
