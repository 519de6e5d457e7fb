# The program that `make dist` packs: the objects of the usual one, linked to need only the C library.

# Debian has no static fmt or simdjson, so they are compiled from its source packages.
set(fetched ${PROJECT_BINARY_DIR}/standalone)
set(fetched_sources ${fetched}/fmtlib/src/format.cc ${fetched}/simdjson/singleheader/simdjson.cpp)
add_custom_command(OUTPUT ${fetched_sources}
                   COMMAND ${PROJECT_SOURCE_DIR}/packaging/fetch-sources ${fetched} libfmt-dev libsimdjson-dev)

add_executable(wireproof_standalone EXCLUDE_FROM_ALL $<TARGET_OBJECTS:wireproof> ${fetched_sources}
               packaging/arc4random.cpp)
set_target_properties(wireproof_standalone PROPERTIES EXPORT_COMPILE_COMMANDS OFF SKIP_BUILD_RPATH ON)
target_compile_options(wireproof_standalone PRIVATE -w)
# These come first, which leaves the shared libraries behind them unneeded.
target_link_options(wireproof_standalone PRIVATE -s -static-libstdc++ -static-libgcc
                    LINKER:--as-needed,--whole-archive,-l:libpugixml.a,--no-whole-archive)
get_target_property(program_libraries wireproof LINK_LIBRARIES)
target_link_libraries(wireproof_standalone PRIVATE ${program_libraries})
