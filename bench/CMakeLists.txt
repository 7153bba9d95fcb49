isostep_add_library(bench
  src/benchmark.cpp
  src/bhaskara.cpp
  src/figures.cpp
  src/joint_grid.cpp
  src/large_world.cpp
  src/mixed_pile.cpp
  src/piles.cpp
  src/pyramids.cpp
  src/ragdoll.cpp
  src/rain.cpp
  src/scenes.cpp
  src/solids.cpp
  src/trees.cpp
  src/washer.cpp)
target_include_directories(isostep_bench PUBLIC include)
target_link_libraries(isostep_bench PUBLIC isostep::engine)
