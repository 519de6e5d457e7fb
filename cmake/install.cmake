include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

# pip builds from source with scikit-build-core, and takes only the program.
if(SKBUILD)
  install(TARGETS wireproof DESTINATION ${SKBUILD_SCRIPTS_DIR} COMPONENT wheel)
  return()
endif()

set(package_folder ${CMAKE_INSTALL_DATADIR}/cmake/wireproof)
# The headers include each other from the project's root, so they get a folder of their own.
set(header_folder ${CMAKE_INSTALL_INCLUDEDIR}/wireproof)

set_target_properties(wireproof PROPERTIES EXPORT_NAME program)
set_target_properties(wireproof_library PROPERTIES EXPORT_NAME wireproof)
set_target_properties(wireproof_headers PROPERTIES EXPORT_NAME headers)
set_target_properties(wireproof_fuzz PROPERTIES EXPORT_NAME fuzz)
# So that `make build` leaves all that is installed.
add_dependencies(wireproof wireproof_fuzz)
target_compile_features(wireproof_headers INTERFACE $<INSTALL_INTERFACE:cxx_std_23>)
install(TARGETS wireproof wireproof_library wireproof_headers EXPORT wireproof-targets
        INCLUDES DESTINATION ${header_folder})
install(TARGETS wireproof_fuzz EXPORT wireproof-targets INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(FILES fuzzers/native/wireproof/fuzz.h DESTINATION ${header_folder})
install(DIRECTORY harness reports fuzzers DESTINATION ${header_folder} FILES_MATCHING PATTERN "*.h"
        PATTERN cli EXCLUDE PATTERN html EXCLUDE PATTERN native EXCLUDE)

install(EXPORT wireproof-targets NAMESPACE wireproof:: DESTINATION ${package_folder})
write_basic_package_version_file(wireproof-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES cmake/wireproof-config.cmake cmake/wireproof-ctest.cmake
              ${PROJECT_BINARY_DIR}/wireproof-config-version.cmake DESTINATION ${package_folder})

include(${CMAKE_CURRENT_LIST_DIR}/standalone.cmake)
