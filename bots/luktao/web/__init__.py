"""The HTTP server: webhooks, health, metrics and expiring links."""
