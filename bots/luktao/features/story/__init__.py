"""The story: the group's posts and rolls, recorded while the GM says so, as a page to read."""

from luktao.features.story.recording import feature

__all__ = ["feature"]
