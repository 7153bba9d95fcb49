isostep_add_test(surface_geometry
  SOURCES collide_test.cpp cooking_test.cpp search_test.cpp terrains.cpp
    ../geometry/reference.cpp ../geometry/samples.cpp
  LIBRARIES isostep::engine isostep_engine_private)

isostep_add_test(surface_world SOURCES terrains.cpp world_test.cpp LIBRARIES world_fixtures)
