isostep_add_test(internals
  SOURCES containers_test.cpp extremes_test.cpp pairs_test.cpp primitives_test.cpp
    rocking_test.cpp shared_work_test.cpp snapshot_test.cpp trees_test.cpp
  LIBRARIES isostep::engine isostep::bench isostep_engine_private)

if(ISOSTEP_BUILD_SERVICE)
  isostep_add_test(wire
    SOURCES wire_test.cpp
    LIBRARIES isostep::engine isostep::bench isostep::proto isostep_engine_private)
endif()

if(CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
  # Unoptimised, so that every inline function that the kernels call is emitted.
  add_library(avx2_unoptimised OBJECT ${PROJECT_SOURCE_DIR}/engine/src/dynamics/kernels/avx2.cpp)
  target_link_libraries(avx2_unoptimised PRIVATE isostep_engine_private)
  target_compile_features(avx2_unoptimised PRIVATE cxx_std_20)
  target_compile_options(avx2_unoptimised PRIVATE -mavx2 -O0 -fno-inline -fno-sanitize=all)
  set_target_properties(avx2_unoptimised PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
  add_test(NAME Kernels.NoInlineFunctionLeaksFromTheAvx2Object
    COMMAND ${CMAKE_COMMAND} -DNM=${CMAKE_NM} -DOBJECT=$<TARGET_OBJECTS:avx2_unoptimised>
      -P ${CMAKE_CURRENT_SOURCE_DIR}/check_shared_symbols.cmake)
  set_tests_properties(Kernels.NoInlineFunctionLeaksFromTheAvx2Object PROPERTIES LABELS internals)
endif()
