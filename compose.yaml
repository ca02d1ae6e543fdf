services:
  bot:
    build: .
    env_file: .env
    environment:
      REDIS_URL: redis://redis:6379/0
      PORT: "8000"
      LUKTAO_DATA_DIR: /data
      LUKTAO_HOST: ""
    ports:
      - "127.0.0.1:8000:8000" # for the HTTPS proxy or tunnel in front
    depends_on:
      redis:
        condition: service_healthy
    restart: unless-stopped
    stop_grace_period: 30s

  redis:
    image: redis:7-alpine
    # Each commit is on disk before the platform hears that it was taken.
    command: redis-server --appendonly yes --appendfsync always --maxmemory-policy noeviction
    volumes:
      - tables:/data
    healthcheck:
      test: ["CMD-SHELL", "redis-cli ping | grep -q PONG"]
      interval: 5s
    restart: unless-stopped

volumes:
  tables:
