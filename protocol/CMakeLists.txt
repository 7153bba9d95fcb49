# The play protocol's messages, shared by the room and the session. It needs only the engine.
isostep_add_library(protocol src/play_messages.cpp)
target_include_directories(isostep_protocol PUBLIC include)
target_link_libraries(isostep_protocol PUBLIC isostep::engine)
