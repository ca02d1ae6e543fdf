import os

from flask import Flask, request
from linebot.v3 import WebhookHandler
from linebot.v3.messaging import (
    ApiClient,
    Configuration,
    MessagingApi,
    ReplyMessageRequest,
    TextMessage,
)
from linebot.v3.webhooks import MessageEvent, TextMessageContent
from redis import Redis

from benchmarks.bare import roll

handler = WebhookHandler(os.environ["LINE_CHANNEL_SECRET"])
redis = Redis.from_url(os.environ["REDIS_URL"])
configuration = Configuration(
    host=os.environ["LINE_API_URL"], access_token=os.environ["LINE_CHANNEL_ACCESS_TOKEN"]
)
line = MessagingApi(ApiClient(configuration))
app = Flask(__name__)


@app.post("/line")
def callback():
    handler.handle(request.get_data(as_text=True), request.headers["X-Line-Signature"])
    return "OK"


@handler.add(MessageEvent, message=TextMessageContent)
def on_text(event):
    if event.message.text.startswith("/"):
        key = f"bare:{event.source.group_id}"
        state, text = roll(redis.get(key))
        redis.set(key, state)
        line.reply_message(
            ReplyMessageRequest(reply_token=event.reply_token, messages=[TextMessage(text=text)])
        )
