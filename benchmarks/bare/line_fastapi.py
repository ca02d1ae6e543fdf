import os
from contextlib import asynccontextmanager

import uvicorn
from fastapi import FastAPI, Request
from linebot.v3 import WebhookParser
from linebot.v3.messaging import (
    AsyncApiClient,
    AsyncMessagingApi,
    Configuration,
    ReplyMessageRequest,
    TextMessage,
)
from linebot.v3.webhooks import MessageEvent, TextMessageContent
from redis.asyncio import BlockingConnectionPool, Redis

from benchmarks.bare import roll

parser = WebhookParser(os.environ["LINE_CHANNEL_SECRET"])
redis = Redis(connection_pool=BlockingConnectionPool.from_url(os.environ["REDIS_URL"]))
configuration = Configuration(
    host=os.environ["LINE_API_URL"], access_token=os.environ["LINE_CHANNEL_ACCESS_TOKEN"]
)


@asynccontextmanager
async def lifespan(app):
    async with AsyncApiClient(configuration) as client:
        app.state.line = AsyncMessagingApi(client)
        yield


app = FastAPI(lifespan=lifespan)


@app.post("/line")
async def callback(request: Request):
    body = (await request.body()).decode()
    for event in parser.parse(body, request.headers["x-line-signature"]):
        is_text = isinstance(event, MessageEvent) and isinstance(event.message, TextMessageContent)
        if is_text and event.message.text.startswith("/"):
            key = f"bare:{event.source.group_id}"
            state, text = roll(await redis.get(key))
            await redis.set(key, state)
            await app.state.line.reply_message(
                ReplyMessageRequest(
                    reply_token=event.reply_token, messages=[TextMessage(text=text)]
                )
            )
    return "OK"


uvicorn.run(app, host="127.0.0.1", port=int(os.environ["PORT"]), log_level="warning")
