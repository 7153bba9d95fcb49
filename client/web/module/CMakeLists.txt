# The engine and the session as a WebAssembly module, with no loader of Emscripten's: the TypeScript
# package is its loader. A native build only describes the objects, for the linter.
add_library(isostep_module_objects OBJECT EXCLUDE_FROM_ALL
  drawing_exports.cpp instance.cpp messages.cpp session_exports.cpp world_exports.cpp)
add_library(isostep::module_objects ALIAS isostep_module_objects)
isostep_configure_target(isostep_module_objects)
target_link_libraries(isostep_module_objects PUBLIC isostep::session)

if(EMSCRIPTEN)
  isostep_optimize_for_web(isostep_module_objects -Oz .)
  isostep_add_module(isostep RULES_SOURCE ../../session/src/no_linked_rules.cpp)
endif()
