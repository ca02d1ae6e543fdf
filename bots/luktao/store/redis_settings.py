"""Whether the Redis server is set up in a way that could lose games."""

from luktao.chat.platform import StoreDown
from luktao.store.protocol import StoreUnusable
from luktao.store.redis_client import RedisClient, Refused

# Turning the file on in redis.conf alone can start Redis empty, so the live command comes first.
_NO_FILE = (
    "Redis keeps no append-only file, so a restart can lose the latest changes or every game. "
    "Send it `CONFIG SET appendonly yes`, `CONFIG SET appendfsync always` and `CONFIG REWRITE`, "
    "or choose a plan with persistence."
)


async def check(client: RedisClient, name: str, *, durable: bool) -> None:
    try:
        info = await _info(client)
    except StoreDown as error:
        hint = "Check REDIS_URL, and that Redis is running."
        if "CERTIFICATE_VERIFY_FAILED" in str(error):
            hint = "If its certificate is self-signed, set LUKTAO_REDIS_SELF_SIGNED=true."
        raise StoreUnusable(f"Cannot use {name} ({error}). {hint}") from None
    if (policy := info.get("maxmemory_policy", "")).startswith("allkeys"):
        raise StoreUnusable(
            f"{name} deletes games when it is full (maxmemory-policy {policy}). "
            "Set maxmemory-policy to noeviction."
        )
    if durable and info.get("aof_enabled") == "0":
        raise StoreUnusable(f"{_NO_FILE} To run as it is, set LUKTAO_ACCEPT_DATA_LOSS=true.")


async def warnings(client: RedisClient) -> list[str]:
    info, found = await _info(client), []
    if not info:
        found.append("Redis bars INFO, so check yourself that it persists and never evicts.")
    if info.get("aof_enabled") == "0":
        found.append(_NO_FILE)
    if info.get("maxmemory_policy", "").startswith("volatile"):
        found.append(
            "When Redis is full it forgets event ids, so a command could run twice. "
            "Set maxmemory-policy to noeviction."
        )
    return found


async def _info(client: RedisClient) -> dict[str, str]:
    # Hosted Redis often bars CONFIG, but answers INFO.
    try:
        lines = (await client.call("INFO")).decode().splitlines()
    except Refused as refusal:
        if refusal.code != "NOPERM" and "unknown command" not in str(refusal):
            raise
        lines = []
    return dict(line.split(":", 1) for line in lines if ":" in line)
