# One image for the CA, the server and the client. The build context is the repository's root.
# Each slow step copies only what it reads, so that a change to our own code does not repeat it.
ARG BASE_IMAGE=debian:13-slim

# image.sh stops at this stage where it can add the host's own build to it.
FROM ${BASE_IMAGE} AS runtime
RUN apt-get update \
    && apt-get install --yes --no-install-recommends \
        ca-certificates curl iproute2 libbrotli1 libzstd1 zlib1g \
    && rm -rf /var/lib/apt/lists/*
# Debian's curl, too, gets the patched libraries, and with them the higher chain limit.
ENV PATH=/opt/crosstls/bin:/opt/crosstls/openssl/bin:$PATH \
    LD_LIBRARY_PATH=/opt/crosstls/openssl/lib \
    OPENSSL_CONF=/opt/crosstls/openssl.cnf \
    OPENSSL_MODULES=/opt/crosstls/modules
CMD ["role", "--help"]

FROM ${BASE_IMAGE} AS builder
RUN apt-get update \
    && apt-get install --yes --no-install-recommends \
        ca-certificates cargo cmake gcc iproute2 libbrotli-dev libc6-dev libzstd-dev make \
        ninja-build patch perl xz-utils zlib1g-dev
ENV XDG_CACHE_HOME=/var/cache CROSSTLS_VENV=/usr
WORKDIR /src

COPY scripts/lib/cache.sh scripts/lib/common.sh scripts/lib/debian.sh scripts/lib/
COPY scripts/openssl.mk scripts/openssl.sh scripts/openssl-source.sh scripts/
COPY openssl-patches openssl-patches
RUN scripts/openssl.sh

COPY scripts/lib/crate.sh scripts/lib/liboqs.sh scripts/lib/
COPY scripts/liboqs.sh scripts/
RUN scripts/liboqs.sh

COPY scripts/ngtcp2.sh scripts/
RUN scripts/ngtcp2.sh

COPY . .
RUN CROSSTLS_QUIC=1 scripts/build.sh && docker/collect.sh /opt/crosstls

FROM runtime
COPY --from=builder /opt/crosstls /opt/crosstls
RUN role check
