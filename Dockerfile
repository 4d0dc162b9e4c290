FROM python:3.11-slim

RUN pip install --no-cache-dir uv
WORKDIR /app

# The dependencies get a layer of their own, so that a change to the code does not fetch torch again.
COPY pyproject.toml uv.lock README.md ./
RUN uv sync --locked --no-dev --no-cache --no-install-project
COPY manage.py ./
COPY snakeproj snakeproj
COPY training training
COPY rollouts rollouts
COPY stages stages
RUN uv sync --locked --no-dev --no-cache

# HOME holds only caches, and must be writable by whichever user the container runs as.
ENV UV_NO_SYNC=1 SNAKE_DATA_DIR=/app/datas HOME=/tmp
# A named volume takes its permissions from this folder.
RUN mkdir -p -m 1777 /app/datas/.run
VOLUME /app/datas
EXPOSE 8000
CMD ["uv", "run", "manage.py", "serve", "--host", "0.0.0.0", "--no-browser"]
