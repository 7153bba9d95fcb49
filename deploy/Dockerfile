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
        ca-certificates libgrpc++1.51 libprotobuf32 libfmt9 libspdlog1.10 libsodium23 \
        libsqlite3-0 libzstd1 libssl3 libjwt0 libprometheus-cpp-core1.0 \
        libpng16-16 libdraco7 libmeshoptimizer2d \
    && apt-get clean \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --user-group --no-create-home --shell /usr/sbin/nologin isostep \
    && install -d -o isostep -g isostep -m 700 /data /archive
COPY LICENSE NOTICE /usr/share/doc/isostep/
COPY --from=build /src/build/release/bin/isostep /usr/local/bin/isostep
# A number, so that an orchestrator can tell that it is not root.
USER 10001:10001
# Loopback cannot be reached from outside a container. So the server asks for TLS and keys.
ENV ISOSTEP_LISTEN=0.0.0.0:50051 ISOSTEP_HTTP=0.0.0.0:8080 ISOSTEP_DATA=/data ISOSTEP_LOG_FORMAT=json
VOLUME /data
EXPOSE 50051 50051/udp 8080
HEALTHCHECK --interval=10s --timeout=5s CMD ["isostep", "health"]
ENTRYPOINT ["isostep"]
CMD ["serve"]
