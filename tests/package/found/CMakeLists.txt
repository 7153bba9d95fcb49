cmake_minimum_required(VERSION 3.25)
project(found CXX)

find_package(isostep QUIET COMPONENTS client)
if(isostep_FOUND)
  message(FATAL_ERROR "The client was found without gRPC")
endif()
find_package(isostep 0.1 REQUIRED)

add_executable(join_match ../../../examples/join_match.cpp)
target_link_libraries(join_match PRIVATE isostep::slim_client)
