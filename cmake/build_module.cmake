# Run from the root of the sources, it builds TARGET with the preset for WebAssembly.
if(NOT EXISTS build/wasm/build.ninja)
  execute_process(COMMAND ${CMAKE_COMMAND} --preset wasm --log-level=WARNING
    OUTPUT_QUIET COMMAND_ERROR_IS_FATAL ANY)
endif()
execute_process(COMMAND ${CMAKE_COMMAND} --build --preset wasm --target ${TARGET}
  COMMAND_ERROR_IS_FATAL ANY)
