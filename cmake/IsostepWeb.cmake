# The WebAssembly module, the TypeScript package and the inspector, as steps of a native build.

option(ISOSTEP_BUILD_WEB "Build the inspector into the program. It needs Node and Emscripten" OFF)

# Leaves the package in client/web/dist and packed in the build folder, and the inspector's files in FOLDER.
function(isostep_build_web folder)
  find_program(ISOSTEP_NPM npm REQUIRED)
  set(root ${PROJECT_SOURCE_DIR})
  set(module ${root}/build/wasm/bin/isostep.wasm)
  add_custom_target(isostep_wasm
    COMMAND ${CMAKE_COMMAND} -DTARGET=isostep_module -P cmake/build_module.cmake
    BYPRODUCTS ${module} WORKING_DIRECTORY ${root} VERBATIM
    COMMENT "Building the WebAssembly module")

  set(installed ${root}/node_modules/.package-lock.json)
  add_custom_command(OUTPUT ${installed}
    COMMAND ${ISOSTEP_NPM} ci --ignore-scripts --no-audit --no-fund --loglevel=error
    DEPENDS ${root}/package-lock.json WORKING_DIRECTORY ${root} VERBATIM)

  file(GLOB_RECURSE sources CONFIGURE_DEPENDS
    ${root}/proto/*.proto ${root}/client/web/proto/* ${root}/inspector/src/*)
  # Not client/web/src/generated, which the command writes.
  file(GLOB settings CONFIGURE_DEPENDS
    ${root}/client/web/src/*.ts ${root}/client/web/src/platform/* ${root}/tsconfig*.json ${root}/client/web/*.* ${root}/inspector/*.*)
  add_custom_command(OUTPUT ${folder}/index.html ${PROJECT_BINARY_DIR}/isostep-${PROJECT_VERSION}.tgz
    COMMAND ${ISOSTEP_NPM} run --silent build -- --outDir ${folder}
    COMMAND ${ISOSTEP_NPM} pack --silent --workspace client/web --pack-destination ${PROJECT_BINARY_DIR}
    DEPENDS ${installed} ${module} ${sources} ${settings} WORKING_DIRECTORY ${root} VERBATIM
    COMMENT "Building the TypeScript package and the inspector")
endfunction()

# Makes the library that has `inspector_pages`.
function(isostep_embed_inspector target)
  set(script ${PROJECT_SOURCE_DIR}/cmake/embed_pages.cmake)
  set(source ${CMAKE_CURRENT_BINARY_DIR}/pages.cpp)
  if(ISOSTEP_BUILD_WEB)
    set(folder ${PROJECT_BINARY_DIR}/inspector)
    set(index ${folder}/index.html)
    isostep_build_web(${folder})
  endif()
  add_custom_command(OUTPUT ${source}
    COMMAND ${CMAKE_COMMAND} -DFOLDER=${folder} -DOUTPUT=${source} -P ${script}
    DEPENDS ${script} ${index} VERBATIM)
  add_library(${target} STATIC ${source})
  target_compile_features(${target} PRIVATE cxx_std_20)
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR}/service)
endfunction()
