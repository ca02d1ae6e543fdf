"""The adapters. Each turns what its platform sends into events, and replies into its messages."""
