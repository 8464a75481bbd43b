# docker build --tag REGISTRY/pratique:VERSION .

# Debian 13 no longer has h2o.
FROM debian:12-slim AS build
RUN apt-get update && apt-get install --yes --no-install-recommends \
    ca-certificates cmake dpkg-dev file gcc libc6-dev ninja-build pkgconf tzdata \
    libcjson-dev libcurl4-openssl-dev libh2o-evloop-dev libpcre2-dev libsodium-dev libssl-dev \
    libunistring-dev libyaml-dev zlib1g-dev
WORKDIR /src
COPY . .
RUN cmake -B build -G Ninja
RUN cmake --build build --target pratique && strip build/pratique
RUN webhook/packaging/assemble-image build/pratique /rootfs

# The Debian package: docker build --target package --output FOLDER .
FROM build AS cpack
RUN cmake --build build && cpack --config build/CPackConfig.cmake -B /package
FROM scratch AS package
COPY --from=cpack /package/*.deb /

FROM scratch
COPY --from=build /rootfs /
# A number, so that the kubelet can tell that it is not root. Any other works too.
USER 65532:65532
ENTRYPOINT ["/usr/bin/pratique"]
CMD ["--help"]
