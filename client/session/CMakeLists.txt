# The rules of a client. It needs no thread, clock, gRPC or libprotobuf, so it builds for browsers.
isostep_add_library(session
  src/asset_fetcher.cpp
  src/connection.cpp
  src/desync.cpp
  src/event_ledger.cpp
  src/lossy_link.cpp
  src/predictor.cpp
  src/receive.cpp
  src/replica.cpp
  src/send.cpp
  src/server_clock.cpp
  src/session.cpp
  src/smoother.cpp
  src/thin.cpp
  src/thin_world.cpp)
target_include_directories(isostep_session PUBLIC include)
target_link_libraries(isostep_session PUBLIC isostep::audit)
isostep_optimize_for_web(isostep_session -Oz .)
