# Runs RUNNER, under EMULATOR if there is one, and compares what it prints with the golden hashes.
execute_process(COMMAND ${EMULATOR} ${RUNNER} ${MODE} OUTPUT_VARIABLE actual
  COMMAND_ERROR_IS_FATAL ANY)
string(REPLACE "\r" "" actual "${actual}")
file(READ ${CMAKE_CURRENT_LIST_DIR}/golden_hashes.txt expected)
if(NOT actual STREQUAL expected)
  message("Expected:\n${expected}\nThis build gives:\n${actual}")
  message(FATAL_ERROR "If you meant to change the numerics, raise simulation_version and run "
    "./dev golden. If only some targets fail, determinism is broken.")
endif()
