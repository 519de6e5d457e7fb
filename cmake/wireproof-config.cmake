include(CMakeFindDependencyMacro)
find_dependency(fmt)
find_dependency(pugixml)
find_dependency(simdjson)
find_dependency(Threads)

include(${CMAKE_CURRENT_LIST_DIR}/wireproof-targets.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/wireproof-ctest.cmake)
