#!/bin/bash
# Builds a fuzzer for each target into $OUT, for ClusterFuzzLite and OSS-Fuzz.
set -euo pipefail

# The distribution's libraries are built for libstdc++.
CXXFLAGS="$CXXFLAGS -stdlib=libstdc++" cmake -S . -B "$WORK/build" -G Ninja \
  -DWIREPROOF_FUZZING_ENGINE="$LIB_FUZZING_ENGINE" -DCMAKE_BUILD_WITH_INSTALL_RPATH=ON \
  -DCMAKE_INSTALL_RPATH='$ORIGIN/lib'
cmake --build "$WORK/build" --target wireproof-libfuzzer
fuzzer=$WORK/build/wireproof-libfuzzer

# The machine that runs the fuzzers has none of them.
mkdir -p "$OUT/lib"
ldd "$fuzzer" | awk '/lib(fmt|pugixml|simdjson)/ { print $3 }' | xargs -r cp --target-directory "$OUT/lib"

for corpus in corpus/*/; do
  target=$(basename "$corpus")
  cp "$fuzzer" "$OUT/$target"
  WIREPROOF_PRINT_DICTIONARY=1 "$OUT/$target" > "$OUT/$target.dict"
  (cd "$corpus" && cmake -E tar cf "$OUT/${target}_seed_corpus.zip" --format=zip -- *)
done
