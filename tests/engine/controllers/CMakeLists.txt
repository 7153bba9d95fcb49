# Tests of the character and the vehicle through the public headers alone.
isostep_add_test(controllers
  SOURCES
    character_level_test.cpp
    character_motion_test.cpp
    rigs.cpp
    state_test.cpp
    vehicle_test.cpp
  LIBRARIES world_fixtures)
