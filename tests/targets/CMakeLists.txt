add_executable(golden_runner golden_runner.cpp)
isostep_configure_target(golden_runner)
target_link_libraries(golden_runner PRIVATE isostep::bench)

add_test(NAME Golden.EveryTickMatchesTheRecordedHashes
  COMMAND ${CMAKE_COMMAND} "-DEMULATOR=${CMAKE_CROSSCOMPILING_EMULATOR}"
    -DRUNNER=$<TARGET_FILE:golden_runner> -P ${CMAKE_CURRENT_SOURCE_DIR}/compare_golden.cmake)
set_tests_properties(Golden.EveryTickMatchesTheRecordedHashes PROPERTIES LABELS golden TIMEOUT 600)
