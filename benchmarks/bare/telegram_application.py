import os
import sys

from redis.asyncio import BlockingConnectionPool, Redis
from telegram.ext import Application, MessageHandler, filters

from benchmarks.bare import roll

redis = Redis(connection_pool=BlockingConnectionPool.from_url(os.environ["REDIS_URL"]))


async def on_command(update, context):
    key = f"bare:{update.effective_chat.id}"
    state, text = roll(await redis.get(key))
    await redis.set(key, state)
    await update.message.reply_text(text)


application = (
    Application.builder()
    .token(os.environ["TELEGRAM_BOT_TOKEN"])
    .base_url(os.environ["TELEGRAM_API_URL"] + "/bot")
    .concurrent_updates("--concurrent" in sys.argv)
    .build()
)
application.add_handler(MessageHandler(filters.Regex("^/"), on_command))
application.run_webhook(
    listen="127.0.0.1",
    port=int(os.environ["PORT"]),
    url_path="telegram",
    webhook_url=os.environ["PUBLIC_URL"] + "/telegram",
    secret_token="bare",
    allowed_updates=["message"],
)
