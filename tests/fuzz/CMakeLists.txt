add_library(fuzz_targets STATIC
  ../engine/features/random_commands.cpp
  engine_targets.cpp
  packet_target.cpp
  recording_target.cpp
  snapshot_target.cpp
  targets.cpp
  worlds.cpp)
isostep_configure_target(fuzz_targets)
isostep_precompile(fuzz_targets tests)
target_include_directories(fuzz_targets PUBLIC ${PROJECT_SOURCE_DIR}/tests)
# GoogleMock is only for the precompiled header.
target_link_libraries(fuzz_targets
  PUBLIC isostep::engine
  PRIVATE isostep_engine_private isostep::envelope isostep::recording isostep::room GTest::gmock)
if(ISOSTEP_BUILD_SERVICE)
  target_sources(fuzz_targets PRIVATE level_target.cpp scene_file_target.cpp)
  target_link_libraries(fuzz_targets PRIVATE isostep::formats level_files)
  target_compile_definitions(fuzz_targets PRIVATE
    ISOSTEP_HAS_SCENE_FILES ISOSTEP_EXAMPLE_SCENES="${PROJECT_SOURCE_DIR}/examples/scenes"
    ISOSTEP_EXAMPLE_LEVELS="${PROJECT_SOURCE_DIR}/examples/levels")
endif()

isostep_add_test(fuzz SOURCES replay_test.cpp LIBRARIES fuzz_targets)
target_compile_definitions(fuzz_test PRIVATE
  ISOSTEP_FUZZ_FINDINGS="${CMAKE_CURRENT_SOURCE_DIR}/findings")

# Only the preset `fuzz` can link this, but every build shows it to the linter.
add_executable(fuzzer EXCLUDE_FROM_ALL fuzzer.cpp)
isostep_configure_target(fuzzer)
target_link_libraries(fuzzer PRIVATE fuzz_targets)
target_link_options(fuzzer PRIVATE -fsanitize=fuzzer)
