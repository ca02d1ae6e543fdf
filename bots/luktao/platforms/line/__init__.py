"""LINE: webhooks in, replies out, and never a push."""
