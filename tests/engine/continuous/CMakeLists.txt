isostep_add_test(continuous
  SOURCES bullet_test.cpp crossing_test.cpp riding_test.cpp scenery.cpp wall_test.cpp
  LIBRARIES world_fixtures)

isostep_add_test(impact
  SOURCES impact_test.cpp ../geometry/reference.cpp ../geometry/samples.cpp
  LIBRARIES isostep::engine isostep_engine_private)
