find_program(WIREPROOF_PROGRAM wireproof HINTS ${CMAKE_CURRENT_LIST_DIR}/../../../bin REQUIRED)

# wireproof_add_tests(NAME [CASES GLOB...] [KNOWN_FAILURES FILE] [VECTORS DIR...] COMMAND WORD...):
# a CTest test NAME/CASE for each case. COMMAND may start with an executable target. The tests run
# in the current source folder, and the cases are listed when CTest starts.
function(wireproof_add_tests name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" KNOWN_FAILURES "CASES;VECTORS;COMMAND")
  if(NOT arg_COMMAND OR arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "wireproof_add_tests takes CASES, KNOWN_FAILURES, VECTORS and COMMAND, and needs the last")
  endif()
  list(POP_FRONT arg_COMMAND adapter)
  if(TARGET ${adapter})
    set(adapter $<TARGET_FILE:${adapter}>)
  endif()
  list(TRANSFORM arg_VECTORS PREPEND --vectors=)
  list(TRANSFORM arg_KNOWN_FAILURES PREPEND --known-failures=)
  set(list_words ${WIREPROOF_PROGRAM} list ${arg_CASES} ${arg_VECTORS})
  set(run_words ${arg_VECTORS} ${arg_KNOWN_FAILURES} -- ${adapter} ${arg_COMMAND})

  string(CONFIGURE [[
set(folder [=[@CMAKE_CURRENT_SOURCE_DIR@]=])
set(list_words [=[@list_words@]=])
set(run_words [=[@run_words@]=])
execute_process(COMMAND ${list_words} WORKING_DIRECTORY ${folder} OUTPUT_VARIABLE listing COMMAND_ERROR_IS_FATAL ANY)
string(REGEX REPLACE " [^\n]*\n" ";" ids "${listing}")
foreach(id ${ids})
  add_test("@name@/${id}" [=[@WIREPROOF_PROGRAM@]=] run ${id} ${run_words})
  set_tests_properties("@name@/${id}" PROPERTIES WORKING_DIRECTORY ${folder} SKIP_REGULAR_EXPRESSION "^Skipped 1 case")
endforeach()
]] script @ONLY)
  set(file ${CMAKE_CURRENT_BINARY_DIR}/wireproof-${name}.cmake)
  file(GENERATE OUTPUT ${file} CONTENT "${script}")
  set_property(DIRECTORY APPEND PROPERTY TEST_INCLUDE_FILES ${file})
endfunction()
