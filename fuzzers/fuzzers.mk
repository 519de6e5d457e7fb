FUZZ_TARGETS := $(notdir $(wildcard corpus/*))
COVERAGE := $(CURDIR)/build/coverage

.PHONY: fuzzers corpus corpus-coverage

fuzzers: build sanitize
	cmake --build --preset release --target wireproof_fuzz wireproof-mutator
	cmake --build --preset sanitize --target wireproof-libfuzzer wireproof-afl

# Adds the inputs of the campaigns in wireproof-fuzz/ that reach new code.
corpus: fuzzers
	for target in $(FUZZ_TARGETS); do \
	  WIREPROOF_TARGET=$$target build/sanitize/wireproof-libfuzzer -set_cover_merge=1 -use_counters=0 -max_len=3000 \
	    corpus/$$target $$(ls -d wireproof-fuzz/$$target/corpus wireproof-fuzz/$$target/afl/default/queue) || exit; \
	done

# The lines that the corpus reaches, by file.
corpus-coverage:
	mkdir -p $(COVERAGE)/out
	rm -f $(COVERAGE)/*.profraw
	CXX=clang++-19 CXXFLAGS='-fprofile-instr-generate -fcoverage-mapping' LIB_FUZZING_ENGINE=-fsanitize=fuzzer \
	  LLVM_PROFILE_FILE=/dev/null WORK=$(COVERAGE) OUT=$(COVERAGE)/out .clusterfuzzlite/build.sh
	for target in $(FUZZ_TARGETS); do \
	  LLVM_PROFILE_FILE=$(COVERAGE)/$$target.profraw $(COVERAGE)/out/$$target corpus/$$target/* 2> /dev/null || exit; \
	done
	llvm-profdata-19 merge -o $(COVERAGE)/corpus.profdata $(COVERAGE)/*.profraw
	llvm-cov-19 report -instr-profile $(COVERAGE)/corpus.profdata -show-region-summary=0 -show-branch-summary=0 \
	  $(COVERAGE)/out/pi-codec harness
