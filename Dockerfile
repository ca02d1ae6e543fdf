FROM python:3.11-slim

WORKDIR /app
COPY requirements.txt ./
RUN pip install --no-cache-dir -r requirements.txt
COPY pyproject.toml README.md LICENSE ./
COPY bots bots
COPY rules rules
COPY locale locale
RUN pip install --no-cache-dir --no-deps . \
    && useradd --system luktao \
    && install -d -o luktao /data

USER luktao
WORKDIR /data
VOLUME /data
ENV LUKTAO_DATA_DIR=/data PORT=8000
EXPOSE 8000
HEALTHCHECK CMD ["python", "-c", "import os, urllib.request as web; web.urlopen(f\"http://localhost:{os.environ['PORT']}/healthz\")"]
CMD ["luktao", "serve"]
