# isostep::service is the server: the gRPC adapters over the host, and the web port.

set(health ${CMAKE_CURRENT_BINARY_DIR}/health.pb)
add_custom_command(OUTPUT ${health}.cc ${health}.h
  COMMAND protobuf::protoc --cpp_out=${CMAKE_CURRENT_BINARY_DIR}
          -I ${CMAKE_CURRENT_SOURCE_DIR}/grpc health.proto
  DEPENDS grpc/health.proto
  VERBATIM)
add_library(isostep_health STATIC ${health}.cc ${health}.h)
target_compile_features(isostep_health PUBLIC cxx_std_20)
target_include_directories(isostep_health SYSTEM PUBLIC ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(isostep_health PUBLIC protobuf::libprotobuf)

include(IsostepWeb)
isostep_embed_inspector(isostep_pages)

isostep_add_library(service
  grpc/asset_calls.cpp
  grpc/audit_service.cpp
  grpc/clip_calls.cpp
  grpc/credentials.cpp
  grpc/desync_calls.cpp
  grpc/guard.cpp
  grpc/match_calls.cpp
  grpc/move_calls.cpp
  grpc/play_service.cpp
  grpc/read_calls.cpp
  grpc/recording_stream.cpp
  grpc/server.cpp
  grpc/state_calls.cpp
  grpc/step_calls.cpp
  grpc/world_messages.cpp
  grpc/world_service.cpp
  grpc/world_streams.cpp
  operations/agones.cpp
  operations/http_call.cpp
  operations/lifecycle.cpp
  operations/listen_address.cpp
  operations/log.cpp
  operations/monitoring.cpp
  web/exchange.cpp
  web/relay.cpp
  web/site.cpp
  web/socket_call.cpp
  web/visitors.cpp
  web/web_port.cpp
  web/web_tls.cpp)
target_include_directories(isostep_service PUBLIC include PRIVATE .)
target_link_libraries(isostep_service
  PUBLIC isostep::room
  PRIVATE isostep::access isostep::envelope isostep::formats isostep::host isostep::proto_grpc
          isostep::web_stream isostep_health isostep_pages absl::strings gRPC::grpc++_reflection isostep_found::boost
          nlohmann_json::nlohmann_json OpenSSL::SSL PkgConfig::prometheus spdlog::spdlog)
