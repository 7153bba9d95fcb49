find_package(nlohmann_json 3.11 CONFIG REQUIRED)

isostep_add_test(cli
  SOURCES grpcurl_test.cpp lockstep_test.cpp process.cpp program_test.cpp
  LIBRARIES isostep::client isostep::formats nlohmann_json::nlohmann_json)
add_dependencies(cli_test isostep bot drop_ball join_match)
target_compile_definitions(cli_test PRIVATE
  ISOSTEP_PROGRAM="$<TARGET_FILE:isostep>"
  ISOSTEP_BOT="$<TARGET_FILE:bot>"
  ISOSTEP_DROP_BALL="$<TARGET_FILE:drop_ball>"
  ISOSTEP_JOIN_MATCH="$<TARGET_FILE:join_match>"
  ISOSTEP_SCENES="${PROJECT_SOURCE_DIR}/examples/scenes")
