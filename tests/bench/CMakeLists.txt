# These build every benchmark scene in full, which is too slow for the sanitizer builds.
isostep_add_test(bench_large SOURCES scenes_test.cpp LIBRARIES world_fixtures)

isostep_add_test(measures SOURCES measures_test.cpp LIBRARIES isostep::measures)

# It replaces operator new, as the sanitizers do, so the two cannot be linked together.
if(NOT CMAKE_CXX_FLAGS MATCHES -fsanitize)
  isostep_add_test(allocations
    SOURCES allocation_counter.cpp allocations_test.cpp loads.cpp LIBRARIES world_fixtures)
endif()

# The sanitizers would have nothing to check in it.
find_package(Python3 3.11 COMPONENTS Interpreter QUIET)
if(Python3_FOUND AND NOT CMAKE_CXX_FLAGS MATCHES -fsanitize)
  add_test(NAME compare COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/compare_test.py)
  set_tests_properties(compare PROPERTIES LABELS compare TIMEOUT 600)
endif()
