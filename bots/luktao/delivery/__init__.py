"""Gets committed replies to their chats: the outbox, the sending and its pace."""
