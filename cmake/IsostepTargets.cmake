# What every target of this project is compiled with.

option(ISOSTEP_WARNINGS_AS_ERRORS "Fail the build on a warning" OFF)
option(ISOSTEP_PRECOMPILE_HEADERS "Parse the headers that most files include only once" OFF)

function(isostep_configure_target target)
  isostep_keep_contract(${target})
  set_target_properties(${target} PROPERTIES
    CXX_EXTENSIONS OFF
    COMPILE_WARNING_AS_ERROR ${ISOSTEP_WARNINGS_AS_ERRORS})
  target_compile_options(${target} PRIVATE -Wall -Wextra -Wpedantic -Wshadow)
endfunction()

# isostep_precompile(TARGET GROUP [HEADERS header...] [LIBRARIES target...]): the targets of a group
# share one precompiled header, as parsing takes most of a file's time. The linter reads each file
# without it, and so still finds a missing include.
function(isostep_precompile target group)
  cmake_parse_arguments(PARSE_ARGV 2 arg "" "" "HEADERS;LIBRARIES")
  if(NOT ISOSTEP_PRECOMPILE_HEADERS)
    return()
  endif()
  set(owner isostep_precompiled_${group})
  if(NOT TARGET ${owner})
    file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/${owner}.cpp CONTENT "")
    add_library(${owner} OBJECT ${PROJECT_BINARY_DIR}/${owner}.cpp)
    isostep_configure_target(${owner})
    target_link_libraries(${owner} PRIVATE isostep_engine_private ${arg_LIBRARIES})
    target_precompile_headers(${owner} PRIVATE
      <algorithm> <atomic> <cmath> <map> <isostep/world.hpp> ${arg_HEADERS})
  endif()
  target_precompile_headers(${target} REUSE_FROM ${owner})
  if(group STREQUAL sources)
    isostep_make_shareable(${owner})
    isostep_make_shareable(${target})
  endif()
  if(NOT EMSCRIPTEN)
    # Some targets get this from gRPC, and all must agree.
    target_compile_options(${owner} PRIVATE -pthread)
    target_compile_options(${target} PRIVATE -pthread)
  endif()
  if(CMAKE_CXX_COMPILER_ID MATCHES Clang)
    # Else ccache could not keep it.
    target_compile_options(${owner} PRIVATE "SHELL:-Xclang -fno-pch-timestamp")
  elseif(group STREQUAL tests)
    # libstdc++ turns these off around std::string's copies, where g++ 12 raises them falsely, but a
    # precompiled header forgets such pragmas. It also takes the move of a small alternative of a
    # variant for a read of the largest.
    target_compile_options(${target} PRIVATE
      -Wno-array-bounds -Wno-stringop-overflow -Wno-stringop-overread -Wno-maybe-uninitialized)
  endif()
endfunction()

# isostep_optimize_for_web(TARGET FLAG REGEX): a page must download its code, so WebAssembly is built
# for size. The sources whose paths match get this flag instead.
function(isostep_optimize_for_web target flag pattern)
  if(EMSCRIPTEN)
    get_target_property(sources ${target} SOURCES)
    list(FILTER sources INCLUDE REGEX ${pattern})
    set_source_files_properties(${sources} PROPERTIES
      COMPILE_OPTIONS ${flag} SKIP_PRECOMPILE_HEADERS ON)
  endif()
endfunction()

# isostep_add_library(NAME SOURCE...) makes the static library isostep_NAME, alias isostep::NAME.
function(isostep_add_library name)
  add_library(isostep_${name} STATIC ${ARGN})
  add_library(isostep::${name} ALIAS isostep_${name})
  isostep_configure_target(isostep_${name})
  isostep_make_shareable(isostep_${name})
  isostep_precompile(isostep_${name} sources)
endfunction()

# isostep_add_test(NAME SOURCES file... LIBRARIES target...) makes the GoogleTest program NAME_test.
# Its tests carry the label NAME. CTest fixes RapidCheck's seed; the program run by hand does not.
function(isostep_add_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES")
  add_executable(${name}_test ${arg_SOURCES})
  isostep_configure_target(${name}_test)
  isostep_precompile(${name}_test tests
    HEADERS <random> <thread> <gmock/gmock.h> LIBRARIES GTest::gmock)
  target_include_directories(${name}_test PRIVATE ${PROJECT_SOURCE_DIR}/tests)
  target_link_libraries(${name}_test PRIVATE ${arg_LIBRARIES} GTest::gmock GTest::gtest_main)
  gtest_discover_tests(${name}_test DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60
    PROPERTIES LABELS ${name} TIMEOUT 600 ENVIRONMENT RC_PARAMS=seed=1)
endfunction()
