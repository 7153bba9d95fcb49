# The connections around a session. Its public headers include nothing of gRPC or Protobuf.
isostep_add_library(client
  src/backend.cpp src/backend_messages.cpp src/channel.cpp src/client.cpp src/play_stream.cpp)
target_include_directories(isostep_client PUBLIC include)
target_link_libraries(isostep_client PUBLIC isostep::session PRIVATE isostep::proto_grpc)
