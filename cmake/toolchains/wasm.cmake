# Emscripten's SDK, or else Debian's package. Its own toolchain file also makes Node the emulator.
if(DEFINED ENV{EMSDK})
  include($ENV{EMSDK}/upstream/emscripten/cmake/Modules/Platform/Emscripten.cmake)
else()
  include(/usr/share/emscripten/cmake/Modules/Platform/Emscripten.cmake)
endif()

# protozero throws on malformed bytes, and by default Emscripten aborts instead of catching.
# Every current browser has WebAssembly's own exceptions and SIMD128.
# This Emscripten's -Os would also forbid inlining, which makes a step twenty times as slow.
set(CMAKE_CXX_FLAGS_INIT "-fwasm-exceptions -msimd128 -finline-functions")
set(CMAKE_EXE_LINKER_FLAGS_INIT -sALLOW_MEMORY_GROWTH=1)
