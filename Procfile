web: env PYTHONPATH=bots:rules python -m luktao serve --require-redis
