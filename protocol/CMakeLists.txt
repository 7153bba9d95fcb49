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

# What wraps them on their way: compression and the sealing of datagrams.
if(NOT CMAKE_CROSSCOMPILING)
  find_package(PkgConfig REQUIRED)
  pkg_check_modules(envelope_libraries REQUIRED IMPORTED_TARGET GLOBAL libsodium libzstd)
  isostep_add_library(envelope src/compression.cpp src/sealed_channel.cpp)
  target_link_libraries(isostep_envelope
    PUBLIC isostep::protocol PRIVATE PkgConfig::envelope_libraries)
endif()
