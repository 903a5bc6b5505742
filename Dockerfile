FROM python:3.13-slim AS build
RUN pip install --no-cache-dir uv
WORKDIR /src
COPY . .
RUN UV_PROJECT_ENVIRONMENT=/opt/grabcat uv sync --frozen --no-dev --no-editable --compile-bytecode

FROM python:3.13-slim
RUN useradd --create-home --uid 1000 grabcat && install -d -o grabcat /data
COPY --from=build /opt/grabcat /opt/grabcat
# Compiled kernels and the models go in the volume, so that only the first container waits for them.
ENV PATH=/opt/grabcat/bin:$PATH GRABCAT_DATA_DIR=/data NUMBA_CACHE_DIR=/data/kernels HF_HOME=/data/models
USER grabcat
VOLUME /data
EXPOSE 8000
HEALTHCHECK --start-period=30s \
  CMD ["python", "-c", "import urllib.request; urllib.request.urlopen('http://127.0.0.1:8000/healthz', timeout=5)"]
CMD ["grabcat", "--host", "0.0.0.0", "--no-browser"]
