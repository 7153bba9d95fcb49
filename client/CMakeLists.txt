# The connections around a session. Its public headers include nothing of gRPC, Protobuf or Asio.
add_library(isostep_connection OBJECT
  src/address.cpp
  src/client.cpp
  src/client_group.cpp
  src/connection.cpp
  src/datagram_socket.cpp
  src/poller.cpp
  src/socket_stream.cpp)
isostep_configure_target(isostep_connection)
isostep_make_shareable(isostep_connection)
target_include_directories(isostep_connection PRIVATE include)
target_link_libraries(isostep_connection
  PRIVATE isostep::envelope isostep::session isostep::web_stream)

function(isostep_add_client name)
  isostep_add_library(${name} ${ARGN} $<TARGET_OBJECTS:isostep_connection>)
  target_include_directories(isostep_${name} PUBLIC include)
  target_link_libraries(isostep_${name}
    PUBLIC isostep::session PRIVATE isostep::envelope isostep::web_stream)
endfunction()

# It has no backend, and joins only by a WebSocket.
isostep_add_client(slim_client src/no_grpc.cpp)

if(ISOSTEP_BUILD_SERVICE)
  isostep_add_client(client
    src/backend.cpp src/backend_audit.cpp src/backend_messages.cpp src/channel.cpp src/grpc_stream.cpp)
  target_link_libraries(isostep_client PRIVATE isostep::proto_grpc)
endif()
