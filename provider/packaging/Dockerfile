# Runs deb.sh on Debian 13, for hosts that are something else. The context is the repository's root.
ARG BASE_IMAGE=debian:13-slim
FROM ${BASE_IMAGE}
WORKDIR /src

COPY scripts/lib/common.sh scripts/lib/debian.sh scripts/lib/
COPY scripts/prerequisites.sh scripts/
RUN scripts/prerequisites.sh --install deb

COPY . .
RUN provider/packaging/deb.sh
