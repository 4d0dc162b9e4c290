# docker compose up --build, then open http://127.0.0.1:8000. See docs/serving.md.

x-snakelab: &snakelab
  build: .
  init: true
  restart: unless-stopped
  user: "${SNAKE_USER:-0:0}"
  volumes:
    - ./datas:/app/datas
    - run:/app/datas/.run # Docker Desktop lets two processes hold one lock on a bind mount
  environment:
    REDIS_URL: redis://redis:6379/0
    SNAKE_SERVER_URL: http://web:${SNAKE_PORT:-8000}
    SNAKE_ALLOWED_HOSTS: web
    SNAKE_RECIPE: ${SNAKE_RECIPE:-fast}

services:
  redis:
    image: redis:7-alpine
    command: ["redis-server", "--save", "", "--appendonly", "no"]
    restart: unless-stopped
    healthcheck:
      test: ["CMD", "redis-cli", "ping"]
      interval: 2s

  web:
    <<: *snakelab
    command: uv run manage.py serve --only web --host 0.0.0.0 --port ${SNAKE_PORT:-8000} --no-browser
    ports:
      - "127.0.0.1:${SNAKE_PORT:-8000}:${SNAKE_PORT:-8000}"
    depends_on:
      redis:
        condition: service_healthy

  training-worker:
    <<: *snakelab
    command: uv run manage.py serve --only training-worker
    stop_grace_period: 130s # longer than the worker gives a run to save and evaluate
    depends_on: [web]

  job-worker:
    <<: *snakelab
    command: uv run manage.py serve --only job-worker
    depends_on: [web]

volumes:
  run:
