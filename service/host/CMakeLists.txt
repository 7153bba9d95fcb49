# Clocks, threads, storage and many worlds. It has no gRPC, so ThreadSanitizer can check it.

isostep_add_library(host
  src/archive.cpp
  src/asset_library.cpp
  src/audience.cpp
  src/backlog.cpp
  src/command_queue.cpp
  src/cpu_quota.cpp
  src/crash_log.cpp
  src/desync_registry.cpp
  src/event_loop.cpp
  src/host.cpp
  src/host_opening.cpp
  src/host_upkeep.cpp
  src/hosted_world.cpp
  src/hosted_world_audits.cpp
  src/hosted_world_calls.cpp
  src/hosted_world_moves.cpp
  src/hosted_world_steps.cpp
  src/hosted_world_storage.cpp
  src/mirror.cpp
  src/parcel.cpp
  src/recordings.cpp
  src/recovery.cpp
  src/request_log.cpp
  src/scheduler.cpp
  src/scribe.cpp
  src/step_lock.cpp
  src/storage.cpp
  src/stored_world.cpp
  src/udp_port.cpp)
target_include_directories(isostep_host PUBLIC include)
target_link_libraries(isostep_host
  PUBLIC isostep::recording isostep::room Threads::Threads PRIVATE isostep::envelope isostep_found::boost)
