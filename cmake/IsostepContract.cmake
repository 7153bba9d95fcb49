# The flags that the engine and a game's rules share.

# Fused multiply-add rounds once where SSE2 and WebAssembly round twice. A game's rules, and the scenes
# that tests and benchmarks compute, must agree across targets too, so this is not for the engine
# alone. Without errno to set, a square root is one instruction with the same result.
function(isostep_keep_contract target)
  target_compile_features(${target} PUBLIC cxx_std_20)
  target_compile_options(${target} PRIVATE -ffp-contract=off -fno-fast-math -fno-math-errno)
  # When g++ 12 vectorises doubles that are rounded to floats and widened again, it drops the rounding.
  target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-fno-tree-vectorize>)
endfunction()

# For code that may go into a shared library. Its calls within that stay direct.
function(isostep_make_shareable target)
  if(UNIX AND NOT EMSCRIPTEN)
    target_compile_options(${target} PRIVATE -fPIC $<$<NOT:$<PLATFORM_ID:Darwin,iOS>>:-fno-semantic-interposition>)
  endif()
endfunction()
