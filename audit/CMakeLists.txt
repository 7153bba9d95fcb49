# Both ends of a desync audit, and the sync test. No I/O or clock, so it builds wherever a session does.
isostep_add_library(audit
  src/account.cpp
  src/inquiry.cpp
  src/locator.cpp
  src/random_players.cpp
  src/sync_test.cpp
  src/verdict.cpp
  src/witness.cpp)
target_include_directories(isostep_audit PUBLIC include)
target_link_libraries(isostep_audit PUBLIC isostep::engine isostep::protocol)
isostep_optimize_for_web(isostep_audit -Oz .)
