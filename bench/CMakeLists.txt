isostep_add_library(bench
  src/benchmark.cpp
  src/figures.cpp
  src/mixed_pile.cpp
  src/pyramids.cpp
  src/scenes.cpp)
target_include_directories(isostep_bench PUBLIC include)
target_link_libraries(isostep_bench PUBLIC isostep::engine)
