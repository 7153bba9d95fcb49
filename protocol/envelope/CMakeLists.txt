# What wraps the messages on their way: compression and the sealing of datagrams.
isostep_add_library(envelope src/compression.cpp src/sealed_channel.cpp)
target_include_directories(isostep_envelope PUBLIC include)
target_link_libraries(isostep_envelope
  PUBLIC isostep::protocol PRIVATE isostep_found::sodium isostep_found::zstd)

# What a WebSocket runs over, at both ends.
if(ISOSTEP_BUILD_CLIENT)
  isostep_add_library(web_stream src/web_stream.cpp)
  target_link_libraries(isostep_web_stream PUBLIC isostep::envelope isostep_found::boost OpenSSL::SSL)
  if(WIN32)
    target_link_libraries(isostep_web_stream PUBLIC ws2_32 mswsock)
  endif()
endif()
