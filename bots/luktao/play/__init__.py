"""What commands call: the draft of the table, the cast, waits, checks and fights."""
