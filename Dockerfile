FROM python:3.13-slim

COPY pyproject.toml README.md /src/
COPY bot /src/bot
COPY rules /src/rules
RUN pip install --no-cache-dir /src \
    && useradd --system piton \
    && install -d -o piton /data \
    && ln -s /data /var/lib/piton

USER piton
WORKDIR /data
# An env file can blank PITON_DATABASE. The default path, $XDG_DATA_HOME/piton/piton.db, is then the same file.
ENV PITON_DATABASE=/data/piton.db XDG_DATA_HOME=/var/lib
VOLUME /data
CMD ["piton"]
