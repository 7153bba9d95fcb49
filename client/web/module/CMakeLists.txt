# The engine and the session as a WebAssembly module, with no loader of Emscripten's: the TypeScript
# package is its loader. A native build only describes the objects, for the linter.
add_library(isostep_module_objects OBJECT EXCLUDE_FROM_ALL
  drawing_exports.cpp instance.cpp messages.cpp session_exports.cpp world_exports.cpp)
isostep_configure_target(isostep_module_objects)
target_include_directories(isostep_module_objects PUBLIC .)
target_link_libraries(isostep_module_objects PUBLIC isostep::session)

if(EMSCRIPTEN)
  isostep_optimize_for_web(isostep_module_objects -Oz .)
  isostep_add_module(isostep_module NAME isostep RULES_SOURCE no_rules.cpp)
else()
  target_sources(isostep_module_objects PRIVATE no_rules.cpp)
endif()
