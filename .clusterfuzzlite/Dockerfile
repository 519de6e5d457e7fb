FROM gcr.io/oss-fuzz-base/base-builder:ubuntu-24-04
RUN apt-get update && apt-get install --yes --no-install-recommends \
    libboost-dev libcli11-dev libfmt-dev libpugixml-dev libsimdjson-dev ninja-build nlohmann-json3-dev
COPY . $SRC/wireproof
COPY .clusterfuzzlite/build.sh $SRC/
WORKDIR $SRC/wireproof
