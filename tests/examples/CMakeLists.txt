isostep_add_test(football SOURCES football_test.cpp LIBRARIES football_rules world_fixtures)

if(ISOSTEP_BUILD_SERVICE)
  isostep_add_test(pitch SOURCES pitch_test.cpp LIBRARIES football_rules isostep::formats)
  target_compile_definitions(pitch_test PRIVATE
    ISOSTEP_PITCH="${PROJECT_SOURCE_DIR}/examples/football/pitch.json")
endif()
