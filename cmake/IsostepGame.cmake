# In each of the next two, RULES_SOURCE defines `isostep::linked_rules`, and LIBRARIES are what it needs.

# isostep_add_module(NAME ...) makes the target NAME_module: NAME.wasm, for the TypeScript package.
function(isostep_add_module name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "RULES_SOURCE" "LIBRARIES")
  add_executable(${name}_module ${arg_RULES_SOURCE})
  isostep_keep_contract(${name}_module)
  set_target_properties(${name}_module PROPERTIES OUTPUT_NAME ${name} SUFFIX .wasm)
  target_link_libraries(${name}_module PRIVATE isostep::module_objects ${arg_LIBRARIES})
  target_link_options(${name}_module PRIVATE --no-entry -Oz -sSTANDALONE_WASM=1)
endfunction()

# isostep_add_c_libraries(NAME ...) makes the targets NAME_c and NAME_c_slim, which are the shared
# libraries NAME and NAME_slim. The second has no gRPC or Protobuf.
function(isostep_add_c_libraries name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "RULES_SOURCE" "LIBRARIES")
  foreach(kind IN ITEMS "" _slim)
    if(NOT TARGET isostep::c${kind}_parts)
      continue()
    endif()
    set(target ${name}_c${kind})
    add_library(${target} SHARED ${arg_RULES_SOURCE})
    isostep_keep_contract(${target})
    set_target_properties(${target} PROPERTIES OUTPUT_NAME ${name}${kind} INTERFACE_COMPILE_FEATURES "")
    target_link_libraries(${target}
      PUBLIC isostep::c_header PRIVATE isostep::c_objects isostep::c${kind}_parts ${arg_LIBRARIES})
    if(WIN32)
      set_target_properties(${target} PROPERTIES PREFIX "")
    elseif(APPLE)
      target_link_options(${target} PRIVATE LINKER:-exported_symbol,_isostep_*)
      set_target_properties(${target} PROPERTIES
        FRAMEWORK "${IOS}" MACOSX_FRAMEWORK_IDENTIFIER dev.isostep.${name})
    else()
      target_link_options(${target} PRIVATE
        LINKER:--version-script=${CMAKE_CURRENT_FUNCTION_LIST_DIR}/c_exports.map)
      if(NOT kind)
        # Protobuf stays loaded, and would be left pointing into it.
        target_link_options(${target} PRIVATE LINKER:-z,nodelete)
      endif()
    endif()
  endforeach()
endfunction()

# isostep_add_game(NAME SOURCES file... HEADER file RULES class) builds a game's rules.
#
# NAME_rules is a static library of the sources, compiled with the flags that determinism needs. Its
# users see the header's folder. Link it into the game's clients.
# Each of these has the rules in it, if this build has what it needs. The class is default-constructed.
#   NAME                the isostep program
#   NAME_c, NAME_c_slim the C library
#   NAME_module         the WebAssembly module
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
  isostep_make_shareable(${name}_rules)
  target_include_directories(${name}_rules PUBLIC ${header_folder})
  target_link_libraries(${name}_rules PUBLIC isostep::engine)

  set(linked ${CMAKE_CURRENT_BINARY_DIR}/${name}_linked_rules.cpp)
  file(CONFIGURE OUTPUT ${linked} @ONLY CONTENT [[
#include "@header_name@"
#include "isostep/linked_rules.hpp"

const isostep::Rules* isostep::linked_rules() {
    static const @arg_RULES@ rules;
    return &rules;
}
]])
  if(EMSCRIPTEN)
    isostep_add_module(${name} RULES_SOURCE ${linked} LIBRARIES ${name}_rules)
  elseif(TARGET isostep::c_objects)
    isostep_add_c_libraries(${name} RULES_SOURCE ${linked} LIBRARIES ${name}_rules)
  endif()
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
