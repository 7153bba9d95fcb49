# xxHash and protozero are header-only, so a cross build can use the host's. But they lie beside the
# host's C library headers, which must stay off the include path. So it gets a folder of links.

function(isostep_link_host_headers variable entry)
  if(${variable})
    return()
  endif()
  find_file(host_path ${entry} PATHS /usr/local/include /usr/include
    NO_CMAKE_FIND_ROOT_PATH NO_CACHE REQUIRED)
  set(links ${PROJECT_BINARY_DIR}/host_headers)
  file(MAKE_DIRECTORY ${links})
  file(CREATE_LINK ${host_path} ${links}/${entry} SYMBOLIC)
  set(${variable} ${links} CACHE PATH "The folder that holds ${entry}" FORCE)
endfunction()

isostep_link_host_headers(XXHASH_INCLUDE_DIR xxhash.h)
isostep_link_host_headers(PROTOZERO_INCLUDE_DIR protozero)
