# Each file is one test here. `npm test -- NAME` runs one by itself.
foreach(name IN ITEMS client engine inspector inspector_views playback web_port)
  add_test(NAME Web.${name} COMMAND ${ISOSTEP_NPM} --silent test -- tests/web/${name}.test.ts
    WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  set_tests_properties(Web.${name} PROPERTIES
    LABELS web TIMEOUT 900 ENVIRONMENT ISOSTEP_TEST_BIN=${CMAKE_RUNTIME_OUTPUT_DIRECTORY})
endforeach()
# Without a graphics card, Chromium draws on every core.
set_tests_properties(Web.inspector Web.inspector_views PROPERTIES RUN_SERIAL ON)

add_custom_target(football_wasm ALL
  COMMAND ${CMAKE_COMMAND} -DTARGET=football_module -P cmake/build_module.cmake
  WORKING_DIRECTORY ${PROJECT_SOURCE_DIR} VERBATIM)
add_dependencies(football_wasm isostep_wasm)
