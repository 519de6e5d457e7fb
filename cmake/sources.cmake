set(GENERATED_DIR ${PROJECT_BINARY_DIR}/generated)

# Files whose libraries are slow to compile. They stay alone, so that a change to a neighbour does
# not compile them again.
set(WIREPROOF_HEAVY_FILES "/(json_reader|websocket[a-z_]*)\\.cpp$")

# wireproof_sources(OUT FOLDER... [EXCLUDE REGEX]): the sources under the folders, which are given
# from the project's root. Each folder is compiled as one unit, since the standard headers cost
# more than most files; so the names private to its files must differ.
function(wireproof_sources out)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" EXCLUDE "")
  list(TRANSFORM arg_UNPARSED_ARGUMENTS REPLACE "(.+)" "${PROJECT_SOURCE_DIR}/\\1/*.cpp" OUTPUT_VARIABLE globs)
  file(GLOB_RECURSE files CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} ${globs})
  list(FILTER files EXCLUDE REGEX /node_modules/)
  if(arg_EXCLUDE)
    list(FILTER files EXCLUDE REGEX ${arg_EXCLUDE})
  endif()
  set(sources)
  set(units)
  foreach(file IN LISTS files)
    if(file MATCHES ${WIREPROOF_HEAVY_FILES})
      list(APPEND sources ${PROJECT_SOURCE_DIR}/${file})
    else()
      cmake_path(GET file PARENT_PATH folder)
      string(MAKE_C_IDENTIFIER ${folder} unit)
      list(APPEND units ${unit})
      string(APPEND unit_${unit} "#include \"${file}\"\n")
    endif()
  endforeach()
  list(REMOVE_DUPLICATES units)
  foreach(unit IN LISTS units)
    set(path ${GENERATED_DIR}/${out}/${unit}.cpp)
    file(CONFIGURE OUTPUT ${path} CONTENT "${unit_${unit}}")
    list(APPEND sources ${path})
  endforeach()
  set(${out} ${sources} PARENT_SCOPE)
endfunction()

# wireproof_list(HEADER MACRO REGEX GLOB [LEFT_OUT...]): a header whose MACRO(X) applies X to the
# name that REGEX finds in each matching path. So adding a file is enough to register it.
function(wireproof_list header macro regex glob)
  file(GLOB names CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/${glob})
  list(TRANSFORM names REPLACE ${regex} "\\1")
  list(REMOVE_ITEM names "" ${ARGN})
  list(TRANSFORM names REPLACE "(.+)" "X(\\1)")
  list(JOIN names " " calls)
  file(CONFIGURE OUTPUT ${GENERATED_DIR}/${header} CONTENT "#pragma once\n#define ${macro}(X) ${calls}\n")
endfunction()
