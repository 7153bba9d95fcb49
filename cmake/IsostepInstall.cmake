# What `cmake --install` puts where. The install component `runtime` is what a server or a binding
# needs, and `development` is the rest.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/isostep)
set(data_folder ${CMAKE_INSTALL_DATADIR}/isostep)
set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME development)
# The libraries share these, and no public header includes them.
set(private_headers "clip|data_folder|file_diff|files|printable|settings_file")

# isostep_install_component(NAME LIBRARIES name... HEADERS path...). A path may be a folder.
function(isostep_install_component component)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "LIBRARIES;HEADERS")
  foreach(name IN LISTS arg_LIBRARIES)
    set(target isostep_${name})
    set_target_properties(${target} PROPERTIES EXPORT_NAME ${name})
    # These name folders of the sources and of the build.
    foreach(property IN ITEMS INTERFACE_INCLUDE_DIRECTORIES INTERFACE_SYSTEM_INCLUDE_DIRECTORIES)
      get_target_property(folders ${target} ${property})
      if(folders)
        set_target_properties(${target} PROPERTIES ${property} "$<BUILD_INTERFACE:${folders}>")
      endif()
    endforeach()
    install(TARGETS ${target} EXPORT ${component}_targets
      RUNTIME COMPONENT runtime
      LIBRARY COMPONENT runtime NAMELINK_COMPONENT development
      FRAMEWORK DESTINATION ${CMAKE_INSTALL_LIBDIR} COMPONENT runtime
      OBJECTS DESTINATION ${CMAKE_INSTALL_LIBDIR}/isostep
      INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
  endforeach()
  install(EXPORT ${component}_targets NAMESPACE isostep:: DESTINATION ${package_folder})
  foreach(path IN LISTS arg_HEADERS)
    if(IS_DIRECTORY ${PROJECT_SOURCE_DIR}/${path})
      install(DIRECTORY ${path}/ TYPE INCLUDE REGEX "/(${private_headers})\\.hpp$" EXCLUDE)
    else()
      install(FILES ${path} DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/isostep)
    endif()
  endforeach()
endfunction()

# Its paths are relative to the file, so an installation can be moved.
function(isostep_install_pkg_config name description cflags libs)
  cmake_path(RELATIVE_PATH CMAKE_INSTALL_FULL_INCLUDEDIR
    BASE_DIRECTORY ${CMAKE_INSTALL_FULL_LIBDIR} OUTPUT_VARIABLE headers)
  file(CONFIGURE OUTPUT ${name}.pc @ONLY CONTENT [[
libdir=${pcfiledir}/..
includedir=${libdir}/@headers@

Name: @name@
Description: @description@
Version: @PROJECT_VERSION@
Cflags: -I${includedir} @cflags@
Libs: -L${libdir} @libs@
]])
  install(FILES ${PROJECT_BINARY_DIR}/${name}.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endfunction()

if(EMSCRIPTEN)
  set(module module_objects)
endif()
isostep_install_component(engine
  LIBRARIES engine protocol audit session ${module}
  HEADERS engine/include protocol/include audit/include client/session/include)
isostep_install_pkg_config(isostep-engine "Deterministic rigid-body worlds, in C++20"
  -ffp-contract=off "-lisostep_engine -pthread")

if(ISOSTEP_BUILD_CLIENT)
  isostep_install_component(slim_client
    LIBRARIES envelope web_stream recording slim_client c_header c_objects c_slim_parts c_slim
    HEADERS client/include client/c/include formats/recording/include)
  isostep_install_pkg_config(isostep-slim "Isostep's C API, without gRPC" "" -lisostep_slim)
endif()

if(ISOSTEP_BUILD_SERVICE)
  isostep_install_component(client
    LIBRARIES proto proto_grpc formats client c_parts c
    HEADERS formats/include)
  install(DIRECTORY ${PROJECT_BINARY_DIR}/proto/isostep TYPE INCLUDE FILES_MATCHING PATTERN *.h)
  isostep_install_pkg_config(isostep "Isostep's C API" "" -lisostep)
  isostep_install_component(service
    LIBRARIES access room host health pages service bench cli
    HEADERS service/include cli/include
            service/access/include/isostep/token.hpp service/room/include/isostep/service_limits.hpp)

  install(TARGETS isostep COMPONENT runtime)
  install(FILES ${PROJECT_BINARY_DIR}/completion/isostep
    DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions COMPONENT runtime)
endif()

# A program of one release keeps working in every later one.
write_basic_package_version_file(isostepConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES
  cmake/c_exports.map cmake/isostepConfig.cmake cmake/IsostepContract.cmake
  cmake/IsostepDependencies.cmake cmake/IsostepGame.cmake
  ${PROJECT_BINARY_DIR}/isostepConfigVersion.cmake
  DESTINATION ${package_folder})

# As in the sources, so that the bindings find proto/ and the docs what they link to.
install(DIRECTORY deploy docs examples proto DESTINATION ${data_folder} COMPONENT runtime
  PATTERN make_* EXCLUDE PATTERN secrets EXCLUDE PATTERN __pycache__ EXCLUDE REGEX "(examples|proto)/CMakeLists" EXCLUDE)
install(DIRECTORY client/csharp client/python DESTINATION ${data_folder}/client COMPONENT runtime
  PATTERN __pycache__ EXCLUDE)
foreach(folder IN ITEMS client client/c client/session engine)
  install(DIRECTORY ${folder}/include DESTINATION ${data_folder}/${folder} COMPONENT runtime)
endforeach()
install(FILES NOTICE TYPE DOC RENAME copyright COMPONENT runtime)
install(FILES LICENSE NOTICE README.md DESTINATION ${data_folder} COMPONENT runtime)
if(ISOSTEP_BUILD_WEB)
  install(FILES ${PROJECT_BINARY_DIR}/isostep-${PROJECT_VERSION}.tgz
    DESTINATION ${data_folder}/client COMPONENT runtime)
endif()
