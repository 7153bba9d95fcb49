# These build every benchmark scene in full, which is too slow for the sanitizer builds.
isostep_add_test(bench_large SOURCES scenes_test.cpp LIBRARIES world_fixtures)

isostep_add_test(measures SOURCES measures_test.cpp LIBRARIES isostep::measures)
