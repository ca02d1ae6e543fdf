"""The rules of Risus: The Anything RPG."""
