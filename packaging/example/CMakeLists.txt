# A C++ project that runs Wireproof's cases in CTest and in GoogleTest.
cmake_minimum_required(VERSION 3.25)
project(example CXX)
enable_testing()

find_package(wireproof 0.1 REQUIRED)
find_package(GTest REQUIRED)

# The reference stands in for your adapter.
wireproof_add_tests(frames CASES pi/frame/encode COMMAND wireproof::program adapter)

add_executable(conformance conformance.cpp)
target_link_libraries(conformance PRIVATE wireproof::wireproof GTest::gtest)
target_compile_definitions(conformance PRIVATE ADAPTER="$<TARGET_FILE:wireproof::program>")
add_test(NAME conformance COMMAND conformance)
