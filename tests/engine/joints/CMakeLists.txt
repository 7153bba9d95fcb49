# Tests of joints through the public headers alone.
isostep_add_test(joints
  SOURCES
    determinism_test.cpp
    drive_test.cpp
    hold_test.cpp
    life_test.cpp
    rigs.cpp
    stress_test.cpp
    vehicle_test.cpp
  LIBRARIES world_fixtures)
