# Debian's Emscripten, whose own toolchain file also makes Node the emulator.
include(/usr/share/emscripten/cmake/Modules/Platform/Emscripten.cmake)

# protozero throws on malformed bytes, and by default Emscripten aborts instead of catching.
# Every current browser has SIMD128.
set(CMAKE_CXX_FLAGS_INIT "-fexceptions -msimd128")
# This Emscripten cannot load a separate .wasm file under Node 18 or later.
set(CMAKE_EXE_LINKER_FLAGS_INIT "-sSINGLE_FILE=1 -sALLOW_MEMORY_GROWTH=1 -sEXIT_RUNTIME=1")
