"""Turns what people type into `Action`s. Nothing here changes anything."""
