add_subdirectory(targets)
# The rest need GoogleTest, which is installed for the host alone.
if(CMAKE_CROSSCOMPILING)
  return()
endif()

find_package(GTest CONFIG REQUIRED)
find_package(rapidcheck CONFIG REQUIRED)
include(GoogleTest)

add_subdirectory(engine/geometry)
add_subdirectory(engine/internals)
add_subdirectory(engine/world)
add_subdirectory(bench)
add_subdirectory(room)
add_subdirectory(host)
add_subdirectory(session)

if(ISOSTEP_BUILD_SERVICE)
  add_subdirectory(formats)
  add_subdirectory(service)
  add_subdirectory(client)
  add_subdirectory(cli)
endif()
