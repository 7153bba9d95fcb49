# The rules of a client. It needs no thread, clock, gRPC or libprotobuf, so it builds for browsers.
isostep_add_library(session src/asset_fetcher.cpp src/receive.cpp src/replica.cpp src/session.cpp)
target_include_directories(isostep_session PUBLIC include)
target_link_libraries(isostep_session PUBLIC isostep::engine isostep::protocol)
