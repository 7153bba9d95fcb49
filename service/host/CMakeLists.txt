# Clocks, threads and many worlds. It has no gRPC, so ThreadSanitizer can check it.
find_package(Boost 1.74 CONFIG REQUIRED)
find_package(Threads REQUIRED)

isostep_add_library(host
  src/asset_library.cpp
  src/audience.cpp
  src/backlog.cpp
  src/command_queue.cpp
  src/cpu_quota.cpp
  src/desync_registry.cpp
  src/event_loop.cpp
  src/host.cpp
  src/hosted_world.cpp
  src/hosted_world_audits.cpp
  src/hosted_world_calls.cpp
  src/mirror.cpp
  src/recordings.cpp
  src/scheduler.cpp
  src/step_lock.cpp
  src/udp_port.cpp)
target_include_directories(isostep_host PUBLIC include)
target_link_libraries(isostep_host
  PUBLIC isostep::room Threads::Threads PRIVATE isostep::envelope isostep::recording Boost::headers)
