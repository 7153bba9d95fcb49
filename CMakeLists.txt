cmake_minimum_required(VERSION 3.25)
project(isostep VERSION 0.1.0 LANGUAGES CXX)

option(ISOSTEP_BUILD_SERVICE "Build everything that needs gRPC and Protobuf" ON)
option(ISOSTEP_BUILD_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})

set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
list(APPEND CMAKE_MODULE_PATH ${PROJECT_SOURCE_DIR}/cmake)
include(IsostepTargets)
include(IsostepGame)
if(CMAKE_CROSSCOMPILING)
  include(IsostepCrossHeaders)
endif()

# These need only the standard library, xxHash and protozero.
add_subdirectory(engine)
add_subdirectory(bench)
add_subdirectory(protocol)
add_subdirectory(audit)
add_subdirectory(client/session)
add_subdirectory(client/web/module)

# These add SQLite, Zstandard, threads, Asio and libsodium. None needs gRPC.
if(NOT CMAKE_CROSSCOMPILING)
  add_subdirectory(formats/recording)
  add_subdirectory(service/room)
  add_subdirectory(service/host)
endif()

if(ISOSTEP_BUILD_SERVICE)
  add_subdirectory(proto)
  add_subdirectory(formats)
  add_subdirectory(service/access)
  add_subdirectory(service)
  add_subdirectory(client)
  add_subdirectory(cli)
  add_subdirectory(bench/network)
endif()

if(ISOSTEP_BUILD_TESTS)
  # The tests run the examples.
  add_subdirectory(examples)
  enable_testing()
  add_subdirectory(tests)
endif()
