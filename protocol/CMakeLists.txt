# The messages that the server and its clients share. It needs only the engine.
isostep_add_library(protocol src/play_messages.cpp src/selections.cpp)
target_include_directories(isostep_protocol PUBLIC include)
target_link_libraries(isostep_protocol PUBLIC isostep::engine)
