isostep_add_test(queries
  SOURCES
    ../geometry/reference.cpp
    ../geometry/samples.cpp
    brute_force_test.cpp
    explosion_test.cpp
    ray_test.cpp
    search_test.cpp
    shape_cast_test.cpp
    zoo.cpp
  LIBRARIES world_fixtures isostep_engine_private)

function(isostep_test_example name example expected_output)
  add_test(NAME Examples.${name} COMMAND ${example})
  set_tests_properties(Examples.${name} PROPERTIES
    LABELS examples TIMEOUT 600 PASS_REGULAR_EXPRESSION "${expected_output}")
endfunction()

# The ball falls 4.5 m, which gives it 9.4 m/s.
isostep_test_example(QueriesAndEventsSayWhatGeometryAndPhysicsDo queries
  "^the ray hits body 2 after 4.5 m
the walker stops after 2.7 m
the room holds 2 shapes
the nearest other body is 3
body 2 enters sensor 4
bodies 1 and 2 meet at 9[.][2-6][0-9]* m/s
body 2 sleeps
$")
isostep_test_example(AnotherTaskSystemGivesTheBuiltInPoolsHash task_system "the hashes are equal")
