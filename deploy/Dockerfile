# From the repository's root:  docker build -f deploy/Dockerfile -t isostep .
# BASE must be a Debian 12 image.
ARG BASE=debian:bookworm-slim

FROM ${BASE} AS build
WORKDIR /src
# The packages get a layer of their own, which a change to the sources leaves cached.
COPY dev ./
RUN ./dev install
COPY . .
RUN CCACHE_DISABLE=1 CMAKE_BUILD_PARALLEL_LEVEL="$(nproc)" ./dev build \
    && strip build/release/bin/isostep

FROM ${BASE}
RUN apt-get update \
    && apt-get install -y --no-install-recommends \
        libgrpc++1.51 libprotobuf32 libfmt9 libspdlog1.10 libsodium23 libsqlite3-0 libzstd1 \
    && apt-get clean \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --user-group --no-create-home --shell /usr/sbin/nologin isostep
COPY LICENSE /usr/share/doc/isostep/LICENSE
COPY --from=build /src/build/release/bin/isostep /usr/local/bin/isostep
# A number, so that an orchestrator can tell that it is not root.
USER 10001:10001
EXPOSE 50051 50051/udp
ENTRYPOINT ["isostep"]
# The default, loopback, cannot be reached from outside a container. The server has no
# authentication, so publish this port only to a network that you trust.
CMD ["serve", "--listen", "0.0.0.0:50051"]
