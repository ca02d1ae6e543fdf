"""Opens the configured store, and keeps games off a disk that is about to be wiped."""

import re
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

from luktao.host.config import Config
from luktao.store import Store, StoreUnusable, open_store

MOUNTS = Path("/proc/self/mountinfo")
FLEETING_FILESYSTEMS = ("overlay", "tmpfs", "ramfs")


@asynccontextmanager
async def opened_store(config: Config, *, to_keep_games: bool = False) -> AsyncIterator[Store]:
    """Raises `StoreUnusable`."""
    if to_keep_games and not config.redis_url:
        _check_disk(config)
    durable = to_keep_games and not config.luktao_accept_data_loss
    store = await open_store(_redis_url(config), config.data_dir, durable=durable)
    try:
        yield store
    finally:
        await store.close()


def is_on_volume(folder: Path, mounts: str) -> bool:
    """Whether a lasting filesystem is mounted there or above, other than the container's own."""
    folder, kinds = folder.resolve(), {}
    for mount in mounts.splitlines():
        fields, _, filesystem = mount.partition(" - ")
        place = re.sub(r"\\([0-7]{3})", lambda code: chr(int(code[1], 8)), fields.split()[4])
        kinds[Path(place)] = filesystem.split()[0]
    nearest = next((kinds[each] for each in (folder, *folder.parents)[:-1] if each in kinds), "")
    return nearest not in ("", *FLEETING_FILESYSTEMS)


def _check_disk(config: Config) -> None:
    if config.luktao_require == "redis":
        raise StoreUnusable(
            "REDIS_URL is not set. This kind of host wipes its disk, so add Redis to keep games."
        )
    if config.luktao_require == "volume":
        mounts = MOUNTS.read_text(errors="replace") if MOUNTS.exists() else ""
        if not is_on_volume(config.data_dir, mounts):
            raise StoreUnusable(
                f"{config.data_dir} is not on a volume, so the next deploy would wipe every game."
                " Mount a volume there, or set REDIS_URL."
            )


def _redis_url(config: Config) -> str:
    """Trusting a self-signed certificate has its own setting, as a service may replace the URL."""
    url = config.redis_url
    says_whom_to_trust = "ssl_c" in url  # ssl_cert_reqs or ssl_ca_certs
    if config.luktao_redis_self_signed and url.startswith("rediss:") and not says_whom_to_trust:
        return f"{url}{'&' if '?' in url else '?'}ssl_cert_reqs=none"
    return url
