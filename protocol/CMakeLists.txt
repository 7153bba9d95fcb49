# The messages that the server and its clients share. It needs only the engine.
isostep_add_library(protocol
  src/desync_report.cpp
  src/match_settings.cpp
  src/play_audit.cpp
  src/play_messages.cpp
  src/play_states.cpp
  src/selections.cpp)
target_include_directories(isostep_protocol PUBLIC include)
target_link_libraries(isostep_protocol PUBLIC isostep::engine)
isostep_optimize_for_web(isostep_protocol -Oz .)
