# The connections around a session. Its public headers include nothing of gRPC, Protobuf or Asio.
find_package(Boost 1.74 CONFIG REQUIRED)

isostep_add_library(client
  src/backend.cpp
  src/backend_audit.cpp
  src/backend_messages.cpp
  src/channel.cpp
  src/client.cpp
  src/client_group.cpp
  src/connection.cpp
  src/datagram_socket.cpp
  src/play_stream.cpp
  src/poller.cpp)
target_include_directories(isostep_client PUBLIC include)
target_link_libraries(isostep_client
  PUBLIC isostep::session PRIVATE isostep::envelope isostep::proto_grpc Boost::headers)
