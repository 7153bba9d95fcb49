# Fails if OBJECT defines a weak function whose name lacks the AVX2 lane type. The linker could give
# that copy to the whole program, which would then not run on a processor without AVX2.
execute_process(COMMAND ${NM} --defined-only ${OBJECT}
  OUTPUT_VARIABLE symbols COMMAND_ERROR_IS_FATAL ANY)
string(REGEX MATCHALL " W [^\n]+" weak "${symbols}")
if(NOT weak)
  message(FATAL_ERROR "${OBJECT} has no weak functions, so this check sees nothing")
endif()
list(FILTER weak EXCLUDE REGEX "4avx2|__clang_call_terminate")
if(weak)
  message(FATAL_ERROR "Compiled for AVX2 and shared with other objects: ${weak}")
endif()
