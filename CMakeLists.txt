cmake_minimum_required(VERSION 3.25)
project(wireproof VERSION 0.1.0 LANGUAGES CXX)

option(WIREPROOF_TESTS "Build the GoogleTest programs" OFF)
option(WIREPROOF_SANITIZE "Build with ASan and UBSan" OFF)

set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

find_package(Boost 1.81 CONFIG REQUIRED)
find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(pugixml REQUIRED)
find_package(simdjson REQUIRED)
find_package(Threads REQUIRED)

include(cmake/sources.cmake)
include(cmake/embed.cmake)

add_compile_options(-Wall -Wextra -Wshadow -Wno-missing-field-initializers)
if(WIREPROOF_SANITIZE)
  add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer)
  add_link_options(-fsanitize=address,undefined)
endif()

add_library(wireproof_headers INTERFACE)
target_include_directories(wireproof_headers INTERFACE "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR};${GENERATED_DIR}>")
target_link_libraries(wireproof_headers INTERFACE fmt::fmt pugixml::pugixml simdjson::simdjson Threads::Threads
                      "$<BUILD_INTERFACE:Boost::headers;nlohmann_json::nlohmann_json>")

wireproof_list(protocol_list.h WIREPROOF_PROTOCOLS "harness/([a-z0-9_]+)/protocol.cpp" "harness/*/protocol.cpp" core)
wireproof_list(command_list.h WIREPROOF_COMMANDS "harness/cli/([a-z_]+)_command.cpp" "harness/cli/*_command.cpp")

wireproof_sources(library_sources harness reports fuzzers/generators EXCLUDE "^harness/cli/")
wireproof_embed(embedded_source vectors/*.jsonl vectors/*.script vectors/*.prelude vectors/*.json
                reports/html/* harness/cli/starters/*)
add_library(wireproof_library STATIC ${library_sources} ${embedded_source})
set_target_properties(wireproof_library PROPERTIES OUTPUT_NAME wireproof)
target_link_libraries(wireproof_library PUBLIC wireproof_headers)

# Parsing options takes no time to run, and most of the build to optimise. It is linked last, since
# the linker keeps the first copy of each template, and its copies are slow.
add_library(wireproof_options STATIC harness/cli/command_line.cpp)
target_compile_options(wireproof_options PRIVATE -O0)
target_compile_definitions(wireproof_options PUBLIC WIREPROOF_VERSION="${PROJECT_VERSION}")
target_link_libraries(wireproof_options PRIVATE wireproof_library CLI11::CLI11)

wireproof_sources(program_sources harness/cli EXCLUDE /command_line)
add_executable(wireproof ${program_sources})
target_link_libraries(wireproof PRIVATE wireproof_library wireproof_options)

if(WIREPROOF_TESTS)
  find_package(GTest REQUIRED)
  wireproof_sources(test_sources tests)
  add_executable(wireproof_tests ${test_sources})
  # Test bodies gain nothing from optimisation, and compile several times faster without it.
  target_compile_options(wireproof_tests PRIVATE -O0)
  target_link_libraries(wireproof_tests PRIVATE wireproof_library GTest::gtest_main)
  enable_testing()
  foreach(shard RANGE 3)
    add_test(NAME googletest-${shard} COMMAND wireproof_tests --gtest_brief=1)
    set_tests_properties(googletest-${shard} PROPERTIES ENVIRONMENT "GTEST_TOTAL_SHARDS=4;GTEST_SHARD_INDEX=${shard}")
  endforeach()
  add_test(NAME suite-on-the-reference COMMAND wireproof run --jobs 1 --timeout 60 -- $<TARGET_FILE:wireproof> adapter)
endif()

find_library(LIBCBOR cbor)
if(LIBCBOR)
  wireproof_sources(bench_sources bench EXCLUDE _fuzzer)
  add_executable(wireproof_bench EXCLUDE_FROM_ALL ${bench_sources})
  target_link_libraries(wireproof_bench PRIVATE wireproof_library ${LIBCBOR})
endif()

add_subdirectory(fuzzers)
include(cmake/install.cmake OPTIONAL)
