isostep_add_test(geometry
  SOURCES collide_test.cpp convex_test.cpp hull_cooking_test.cpp reference.cpp samples.cpp
  LIBRARIES isostep::engine isostep_engine_private)
