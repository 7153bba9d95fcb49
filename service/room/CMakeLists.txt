# The rules of a match. No gRPC, libprotobuf, thread or clock.
isostep_add_library(room
  src/asset_feed.cpp
  src/asset_shelf.cpp
  src/audit_desk.cpp
  src/audit_log.cpp
  src/batches.cpp
  src/delta_feed.cpp
  src/examination.cpp
  src/journal.cpp
  src/message_queue.cpp
  src/room.cpp
  src/room_assets.cpp
  src/room_audits.cpp
  src/room_delivery.cpp
  src/room_joins.cpp
  src/room_match.cpp
  src/room_requests.cpp
  src/room_stragglers.cpp
  src/room_thin.cpp
  src/seating.cpp
  src/snapshot_feed.cpp
  src/state_table.cpp
  src/step_run.cpp
  src/tick_clock.cpp)
target_include_directories(isostep_room PUBLIC include)
target_link_libraries(isostep_room PUBLIC isostep::audit PRIVATE isostep::envelope)
