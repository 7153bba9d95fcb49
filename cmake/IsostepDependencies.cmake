# What each component needs, beyond the one before it. The build and the installed package both read
# this. Whatever is not found is added to the list isostep_missing.

set(isostep_components engine slim_client client service)

macro(isostep_find_package name)
  find_package(${name} ${ARGN} QUIET)
  if(NOT ${name}_FOUND)
    list(APPEND isostep_missing ${name})
  endif()
endmacro()

# For libraries whose own CMake or pkg-config files not every platform has.
# isostep_find_library(NAME HEADER file NAMES library...) makes the target isostep_found::NAME.
function(isostep_find_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "HEADER" "NAMES")
  if(NOT TARGET isostep_found::${name})
    find_path(ISOSTEP_${name}_INCLUDE_DIR ${arg_HEADER})
    find_library(ISOSTEP_${name}_LIBRARY NAMES ${arg_NAMES})
    if(NOT ISOSTEP_${name}_INCLUDE_DIR OR NOT ISOSTEP_${name}_LIBRARY)
      set(isostep_missing ${isostep_missing} ${name} PARENT_SCOPE)
      return()
    endif()
    add_library(isostep_found::${name} UNKNOWN IMPORTED)
    set_target_properties(isostep_found::${name} PROPERTIES
      IMPORTED_LOCATION ${ISOSTEP_${name}_LIBRARY}
      INTERFACE_INCLUDE_DIRECTORIES ${ISOSTEP_${name}_INCLUDE_DIR})
  endif()
endfunction()

# Makes isostep_found::NAME, of a library that is only headers.
function(isostep_find_headers name header)
  if(NOT TARGET isostep_found::${name})
    if(CMAKE_CROSSCOMPILING)
      isostep_link_host_headers(ISOSTEP_${name}_INCLUDE_DIR ${header})
    endif()
    find_path(ISOSTEP_${name}_INCLUDE_DIR ${header})
    if(NOT ISOSTEP_${name}_INCLUDE_DIR)
      set(isostep_missing ${isostep_missing} ${name} PARENT_SCOPE)
      return()
    endif()
    add_library(isostep_found::${name} INTERFACE IMPORTED)
    target_include_directories(isostep_found::${name} INTERFACE ${ISOSTEP_${name}_INCLUDE_DIR})
  endif()
endfunction()

# A cross build can use the host's copy of such a library. But that lies beside the host's C library
# headers, which must stay off the include path. So it gets a folder of links.
function(isostep_link_host_headers variable header)
  if(${variable})
    return()
  endif()
  string(REGEX REPLACE "/.*" "" entry ${header})
  find_file(host_path ${entry} PATHS /usr/local/include /usr/include /opt/homebrew/include
    NO_CMAKE_FIND_ROOT_PATH NO_CACHE)
  if(NOT host_path)
    return()
  endif()
  set(links ${PROJECT_BINARY_DIR}/host_headers)
  file(MAKE_DIRECTORY ${links})
  file(CREATE_LINK ${host_path} ${links}/${entry} SYMBOLIC)
  set(${variable} ${links} CACHE PATH "The folder that holds ${entry}" FORCE)
endfunction()

macro(isostep_find_for_engine)
  isostep_find_package(Threads)
  isostep_find_headers(protozero protozero/pbf_reader.hpp)
endmacro()

macro(isostep_find_for_slim_client)
  isostep_find_package(OpenSSL 3)
  isostep_find_package(SQLite3 3.36)
  isostep_find_headers(boost boost/beast.hpp)
  isostep_find_library(sodium HEADER sodium.h NAMES sodium libsodium)
  isostep_find_library(zstd HEADER zstd.h NAMES zstd libzstd)
endmacro()

macro(isostep_find_for_client)
  # Newer Protobuf ships a config file and needs it used; Debian 12's is found by CMake's own module.
  find_package(Protobuf CONFIG QUIET)
  if(NOT Protobuf_FOUND)
    isostep_find_package(Protobuf MODULE)
  endif()
  isostep_find_package(absl CONFIG)
  isostep_find_package(draco CONFIG)
  isostep_find_package(fmt CONFIG)
  isostep_find_package(glm CONFIG)
  isostep_find_package(gRPC CONFIG)
  isostep_find_package(meshoptimizer CONFIG)
  isostep_find_package(nlohmann_json 3.11 CONFIG)
  isostep_find_package(PNG)
endmacro()

macro(isostep_find_for_service)
  isostep_find_package(CLI11 CONFIG)
  isostep_find_package(spdlog CONFIG)
  isostep_find_package(PkgConfig)
  if(PkgConfig_FOUND)
    pkg_check_modules(libjwt QUIET IMPORTED_TARGET libjwt)
    # Its CMake package would also ask for a web server and curl.
    pkg_check_modules(prometheus QUIET IMPORTED_TARGET prometheus-cpp-core)
  endif()
  foreach(isostep_name IN ITEMS libjwt prometheus)
    if(NOT ${isostep_name}_FOUND)
      list(APPEND isostep_missing ${isostep_name})
    endif()
  endforeach()
endmacro()

# For the build, which cannot go on without them.
macro(isostep_require_for component)
  cmake_language(CALL isostep_find_for_${component})
  if(isostep_missing)
    message(FATAL_ERROR "Isostep's ${component} needs these, which were not found: ${isostep_missing}")
  endif()
endmacro()
