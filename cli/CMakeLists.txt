isostep_add_library(cli
  src/audit/archive.cpp
  src/audit/audit.cpp
  src/audit/check.cpp
  src/audit/diff.cpp
  src/audit/groups.cpp
  src/audit/replay.cpp
  src/audit/report_text.cpp
  src/bench.cpp
  src/command_line.cpp
  src/completion.cpp
  src/demo/demo.cpp
  src/demo/match.cpp
  src/demo/playground.cpp
  src/demo/screen.cpp
  src/demo/yard.cpp
  src/import.cpp
  src/interruption.cpp
  src/json.cpp
  src/load/bot.cpp
  src/load/load.cpp
  src/operate.cpp
  src/output.cpp
  src/profile.cpp
  src/run.cpp
  src/scene_source.cpp
  src/serve.cpp
  src/serve_settings.cpp
  src/serve_sources.cpp
  src/service_flags.cpp
  src/values.cpp
  src/view.cpp
  src/viewing.cpp
  src/worlds.cpp)
target_include_directories(isostep_cli PUBLIC include PRIVATE src)
target_link_libraries(isostep_cli PRIVATE
  isostep::access isostep::bench isostep::client isostep::formats isostep::recording isostep::service
  absl::synchronization CLI11::CLI11 fmt::fmt nlohmann_json::nlohmann_json)
set_source_files_properties(src/command_line.cpp PROPERTIES
  COMPILE_DEFINITIONS ISOSTEP_VERSION="${PROJECT_VERSION}")

add_executable(isostep src/main.cpp)
isostep_configure_target(isostep)
target_link_libraries(isostep PRIVATE isostep::cli)

set(completion ${PROJECT_BINARY_DIR}/completion/isostep)
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/completion)
add_custom_command(TARGET isostep POST_BUILD COMMAND isostep completion > ${completion}
  BYPRODUCTS ${completion} VERBATIM)
