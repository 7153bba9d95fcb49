isostep_add_library(bench
  src/benchmark.cpp
  src/bhaskara.cpp
  src/car_yard.cpp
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

# The programs that bench/compare runs beside `isostep bench`.
if(CMAKE_CROSSCOMPILING)
  return()
endif()

isostep_add_library(measures
  measures/batch.cpp
  measures/program.cpp
  measures/rollback.cpp
  measures/saves.cpp
  measures/scaling.cpp
  measures/serial_share.cpp
  measures/small_world.cpp)
target_include_directories(isostep_measures PUBLIC measures)
target_link_libraries(isostep_measures PUBLIC isostep::bench)

add_executable(isostep_measure measures/main.cpp)
isostep_configure_target(isostep_measure)
isostep_precompile(isostep_measure sources)
target_link_libraries(isostep_measure PRIVATE isostep::measures)

find_package(Jolt CONFIG QUIET)
if(Jolt_FOUND)
  add_executable(jolt_measure jolt/saves.cpp)
  isostep_configure_target(jolt_measure)
  target_link_libraries(jolt_measure PRIVATE isostep::measures Jolt::Jolt)
  # Jolt's package picks these by our build type, but they must agree with the library's.
  get_target_property(jolt_build_type Jolt::Jolt IMPORTED_CONFIGURATIONS)
  if(jolt_build_type STREQUAL DISTRIBUTION)
    target_compile_options(jolt_measure PRIVATE
      -DJPH_NO_DEBUG -UJPH_DEBUG_RENDERER -UJPH_PROFILE_ENABLED)
  endif()
endif()
