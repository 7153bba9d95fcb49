add_library(golden_scenes STATIC golden_scenes.cpp)
isostep_configure_target(golden_scenes)
target_link_libraries(golden_scenes PUBLIC isostep::bench)

function(add_golden_test name runner mode)
  add_test(NAME Golden.${name}
    COMMAND ${CMAKE_COMMAND} "-DEMULATOR=${CMAKE_CROSSCOMPILING_EMULATOR}" -DMODE=${mode}
      -DRUNNER=$<TARGET_FILE:${runner}> -P ${CMAKE_CURRENT_SOURCE_DIR}/compare_golden.cmake)
  set_tests_properties(Golden.${name} PROPERTIES LABELS golden TIMEOUT 900)
endfunction()

add_executable(golden_runner golden_runner.cpp)
isostep_configure_target(golden_runner)
target_link_libraries(golden_runner PRIVATE golden_scenes)
if(EMSCRIPTEN)
  # Without the first, its standard input is empty. This Emscripten's own loader cannot read a
  # separate .wasm file under Node 18 or later.
  target_link_options(golden_runner PRIVATE -sNODERAWFS=1 -sSINGLE_FILE=1 -sEXIT_RUNTIME=1)
  # Node would go by the package.json at the root, and take it for an ES module.
  file(CONFIGURE OUTPUT ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/package.json CONTENT [[{"type": "commonjs"}]])
endif()
add_golden_test(EveryTickMatchesTheRecordedHashes golden_runner "")

# A game that links the engine, and keeps none of the contract itself. Its inline functions are not
# inlined, so the linker takes them in place of any that the engine shares with it.
if(ISOSTEP_BUILD_SERVICE)
  add_executable(careless_host golden_runner.cpp)
  target_compile_options(careless_host PRIVATE -ffast-math -march=native -fno-inline)
  target_link_options(careless_host PRIVATE -ffast-math)
  target_link_libraries(careless_host PRIVATE golden_scenes)
  add_golden_test(SoTheyDoInAHostWithFastMathAndOtherModes careless_host odd-modes)
endif()
