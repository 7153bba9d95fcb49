# Both are header-only, and the same files serve every target, cross builds included.
find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)
find_path(PROTOZERO_INCLUDE_DIR protozero/pbf_reader.hpp REQUIRED)
find_package(Threads REQUIRED)

# The engine's private headers, for its own sources and for the tests of its parts.
add_library(isostep_engine_private INTERFACE)
target_include_directories(isostep_engine_private INTERFACE include src)
target_include_directories(isostep_engine_private SYSTEM INTERFACE
  ${XXHASH_INCLUDE_DIR} ${PROTOZERO_INCLUDE_DIR})
# Without errno to set, a square root is one instruction. Its result is the same.
target_compile_options(isostep_engine_private INTERFACE -fno-math-errno)

include(src/geometry/sources.cmake)

isostep_add_library(engine src/status.cpp ${geometry_sources})
target_include_directories(isostep_engine PUBLIC include)
target_include_directories(isostep_engine SYSTEM PUBLIC ${PROTOZERO_INCLUDE_DIR})
target_link_libraries(isostep_engine PRIVATE isostep_engine_private Threads::Threads)
