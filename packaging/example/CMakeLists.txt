# A C++ project that runs Wireproof's cases in CTest and in GoogleTest, and fuzzes a C codec.
# libFuzzer needs clang.
cmake_minimum_required(VERSION 3.25)
project(example C CXX)
enable_testing()

find_package(wireproof 0.1 REQUIRED)
find_package(GTest REQUIRED)

# The reference stands in for your adapter.
wireproof_add_tests(frames CASES pi/frame/encode COMMAND wireproof::program adapter)

add_executable(conformance conformance.cpp)
target_link_libraries(conformance PRIVATE wireproof::wireproof GTest::gtest)
target_compile_definitions(conformance PRIVATE ADAPTER="$<TARGET_FILE:wireproof::program>")
add_test(NAME conformance COMMAND conformance)

add_executable(fuzz_frames ../../fuzzers/native/frame_example.c)
set_target_properties(fuzz_frames PROPERTIES LINKER_LANGUAGE CXX)
target_compile_options(fuzz_frames PRIVATE -fsanitize=fuzzer-no-link)
target_link_options(fuzz_frames PRIVATE -fsanitize=fuzzer)
target_link_libraries(fuzz_frames PRIVATE $<LINK_LIBRARY:WHOLE_ARCHIVE,wireproof::fuzz>)
add_test(NAME fuzz_frames COMMAND fuzz_frames -runs=2000 -seed=1)
