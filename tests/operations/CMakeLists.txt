add_executable(crashing_server crashing_server.cpp)
isostep_configure_target(crashing_server)
target_link_libraries(crashing_server PRIVATE isostep::cli isostep::engine)

isostep_add_test(operations
  SOURCES ../cli/process.cpp agones_test.cpp deployed.cpp durability_test.cpp failures_test.cpp
          http_peer.cpp moves_test.cpp running_test.cpp security_test.cpp settings_test.cpp
  LIBRARIES isostep::bench isostep::client isostep::host isostep::service
            nlohmann_json::nlohmann_json SQLite::SQLite3)
add_dependencies(operations_test isostep bot crashing_server)
target_compile_definitions(operations_test PRIVATE
  ISOSTEP_PROGRAM="$<TARGET_FILE:isostep>"
  ISOSTEP_CRASHING_SERVER="$<TARGET_FILE:crashing_server>"
  ISOSTEP_ROOT="${PROJECT_SOURCE_DIR}")
