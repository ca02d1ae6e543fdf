"""How the store names chats, users and events, whose ids are unique only within a platform."""


def qualified(platform: str, id: str) -> str:
    return f"{platform}:{id}"


def platform_and_id(name: str) -> tuple[str, str]:
    platform, _, id = name.partition(":")
    return platform, id
