# isostep_add_module(TARGET NAME name RULES_SOURCE file) links name.wasm, for the TypeScript package.
# The file defines `isostep::web::module_rules`.
function(isostep_add_module target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "NAME;RULES_SOURCE" "")
  add_executable(${target} ${arg_RULES_SOURCE})
  isostep_keep_contract(${target})
  set_target_properties(${target} PROPERTIES OUTPUT_NAME ${arg_NAME} SUFFIX .wasm)
  target_link_libraries(${target} PRIVATE isostep_module_objects)
  target_link_options(${target} PRIVATE --no-entry -Oz -sSTANDALONE_WASM=1)
endfunction()

# isostep_add_game(NAME SOURCES file... HEADER file RULES class) builds a game's rules.
#
# NAME_rules is a static library of the sources, compiled with the flags that determinism needs. Its
# users see the header's folder. Link it into the game's clients.
# NAME is the isostep program with those rules in it. The class is default-constructed.
function(isostep_add_game name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "HEADER;RULES" "SOURCES")
  if(NOT arg_SOURCES OR NOT arg_HEADER OR NOT arg_RULES OR arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "Usage: isostep_add_game(NAME SOURCES file... HEADER file RULES class)")
  endif()
  cmake_path(ABSOLUTE_PATH arg_HEADER NORMALIZE OUTPUT_VARIABLE header)
  cmake_path(GET header PARENT_PATH header_folder)
  cmake_path(GET header FILENAME header_name)

  add_library(${name}_rules STATIC ${arg_SOURCES})
  isostep_keep_contract(${name}_rules)
  target_include_directories(${name}_rules PUBLIC ${header_folder})
  target_link_libraries(${name}_rules PUBLIC isostep::engine)
  if(NOT TARGET isostep::cli)
    return()
  endif()

  set(main ${CMAKE_CURRENT_BINARY_DIR}/${name}_main.cpp)
  file(CONFIGURE OUTPUT ${main} @ONLY CONTENT [[
#include "@header_name@"
#include "isostep/cli.hpp"

int main(int argc, char** argv) {
    const @arg_RULES@ rules;
    return isostep::cli::run_program(argc, argv, {"@name@", &rules});
}
]])
  add_executable(${name} ${main})
  isostep_keep_contract(${name})
  target_link_libraries(${name} PRIVATE ${name}_rules isostep::cli)
endfunction()
