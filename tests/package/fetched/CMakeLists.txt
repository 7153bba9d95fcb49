cmake_minimum_required(VERSION 3.25)
project(fetched CXX)

include(FetchContent)
FetchContent_Declare(isostep GIT_REPOSITORY ${REPOSITORY} GIT_TAG ${COMMIT})
FetchContent_MakeAvailable(isostep)

add_executable(drop_ball ${isostep_SOURCE_DIR}/examples/drop_ball.cpp)
target_link_libraries(drop_ball PRIVATE isostep::engine)

if(ISOSTEP_BUILD_SERVICE OR EMSCRIPTEN)
  add_subdirectory(${isostep_SOURCE_DIR}/examples/football football)
endif()
