# Tests of the engine through its public headers alone.

add_library(world_fixtures STATIC fixtures.cpp)
isostep_configure_target(world_fixtures)
target_link_libraries(world_fixtures PUBLIC isostep::bench GTest::gtest)

isostep_add_test(world
  SOURCES
    bad_input_test.cpp
    bench_test.cpp
    command_test.cpp
    contact_test.cpp
    determinism_test.cpp
    frame_test.cpp
    hash_test.cpp
    mass_test.cpp
    motion_test.cpp
    rollback_test.cpp
    seam_test.cpp
    seat_test.cpp
    sleep_test.cpp
    snapshot_test.cpp
  LIBRARIES world_fixtures rapidcheck)

# Too slow for the sanitizer builds, which leave out every label with "large" in it.
isostep_add_test(world_large SOURCES scale_test.cpp LIBRARIES world_fixtures)
