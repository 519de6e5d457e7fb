wireproof_list(scenario_list.h WIREPROOF_SCENARIOS "fuzzers/scenarios/([a-z_]+)_scenario.cpp"
               "fuzzers/scenarios/*_scenario.cpp")
wireproof_sources(fuzzing_sources fuzzers/campaign fuzzers/inputs fuzzers/scenarios fuzzers/targets)
target_sources(wireproof_library PRIVATE ${fuzzing_sources})

# The entry points of libFuzzer and AFL++, for our own fuzzers and for native codecs.
wireproof_sources(entry_sources fuzzers/engines)
add_library(wireproof_fuzz STATIC ${entry_sources})
target_include_directories(wireproof_fuzz INTERFACE "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/native>")
target_link_libraries(wireproof_fuzz PUBLIC wireproof_library)
set_target_properties(wireproof_fuzz PROPERTIES ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

set(WIREPROOF_FUZZING_ENGINE "" CACHE STRING "Link wireproof-libfuzzer with this, and leave instrumentation to CXXFLAGS")

function(wireproof_fuzzer name)
  add_executable(${name} EXCLUDE_FROM_ALL ${ARGN})
  target_link_libraries(${name} PRIVATE "$<LINK_LIBRARY:WHOLE_ARCHIVE,wireproof_fuzz>")
endfunction()
file(CONFIGURE OUTPUT ${GENERATED_DIR}/empty.cpp CONTENT "")

if(WIREPROOF_FUZZING_ENGINE)
  wireproof_fuzzer(wireproof-libfuzzer ${GENERATED_DIR}/empty.cpp)
  target_link_libraries(wireproof-libfuzzer PRIVATE ${WIREPROOF_FUZZING_ENGINE})
elseif(WIREPROOF_SANITIZE)
  # An engine scans every counter after every input, so only the code under test gets them.
  get_target_property(instrumented wireproof_library SOURCES)
  list(FILTER instrumented INCLUDE REGEX "harness[_/](core|pi|mux|script|candidate|runner)|fuzzers_scenarios")
  set_property(SOURCE ${instrumented} TARGET_DIRECTORY wireproof_library APPEND PROPERTY COMPILE_OPTIONS
               -fsanitize-coverage=inline-8bit-counters,pc-table,trace-cmp)

  wireproof_fuzzer(wireproof-libfuzzer libfuzzer/counters.cpp)
  target_compile_options(wireproof-libfuzzer PRIVATE -O2 -fno-sanitize=all)
  target_link_options(wireproof-libfuzzer PRIVATE -fsanitize=fuzzer LINKER:--wrap=LLVMFuzzerTestOneInput
                      LINKER:--wrap=__sanitizer_cov_8bit_counters_init,--wrap=__sanitizer_cov_pcs_init)

  set(WIREPROOF_AFL_DIR /usr/lib/afl CACHE PATH "Where AFL++ keeps its driver and its runtime")
  wireproof_fuzzer(wireproof-afl afl/counters.cpp)
  target_compile_options(wireproof-afl PRIVATE -O2 -fno-sanitize=all)
  target_link_options(wireproof-afl PRIVATE LINKER:--wrap=LLVMFuzzerTestOneInput)
  target_link_libraries(wireproof-afl PRIVATE ${WIREPROOF_AFL_DIR}/libAFLDriver.a ${WIREPROOF_AFL_DIR}/afl-compiler-rt.o)
else()
  # afl-fuzz loads it, so it can have no sanitizer.
  add_library(wireproof-mutator MODULE EXCLUDE_FROM_ALL afl/mutator.cpp)
  set_target_properties(wireproof-mutator PROPERTIES PREFIX "")
  target_link_libraries(wireproof-mutator PRIVATE wireproof_library)
endif()
