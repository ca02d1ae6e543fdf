"""The rules of the Status system, which compares values in place of rolling dice."""
