# wireproof_embed(OUT GLOB...): a source that defines embedded_files() with the matching files.
function(wireproof_embed out)
  list(TRANSFORM ARGN PREPEND ${PROJECT_SOURCE_DIR}/ OUTPUT_VARIABLE globs)
  file(GLOB_RECURSE files CONFIGURE_DEPENDS ${globs})
  set(index 0)
  foreach(file IN LISTS files)
    file(RELATIVE_PATH name ${PROJECT_SOURCE_DIR} ${file})
    set(start wireproof_file_${index})
    # A compiler cache cannot see what .incbin reads, so the source must change with it.
    file(SHA1 ${file} digest)
    string(APPEND data "// ${digest}\n"
      "asm(R\"(.pushsection .rodata\n${start}: .incbin \"${file}\"\n${start}_end:\n.popsection)\");\n"
      "extern \"C\" [[gnu::visibility(\"hidden\")]] const char ${start}[], ${start}_end[];\n")
    string(APPEND table "      {\"${name}\", {${start}, ${start}_end}},\n")
    math(EXPR index "${index} + 1")
  endforeach()
  set(source ${GENERATED_DIR}/embedded_files.cpp)
  file(CONFIGURE OUTPUT ${source} @ONLY CONTENT [[
#include "harness/core/embedded.h"
@data@
std::vector<wireproof::EmbeddedFile> wireproof::embedded_files() {
  return {
@table@  };
}
]])
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${files})
  set(${out} ${source} PARENT_SCOPE)
endfunction()
