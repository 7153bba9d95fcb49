# The C API. cmake/IsostepGame.cmake links these objects into each shared library.
add_library(isostep_c_header INTERFACE)
add_library(isostep::c_header ALIAS isostep_c_header)
target_include_directories(isostep_c_header INTERFACE include)

add_library(isostep_c_objects OBJECT
  src/boundary.cpp
  src/callback_rules.cpp
  src/client_calls.cpp
  src/command_calls.cpp
  src/notices.cpp
  src/reading_calls.cpp
  src/replay_calls.cpp
  src/values.cpp
  src/world_calls.cpp)
add_library(isostep::c_objects ALIAS isostep_c_objects)
isostep_configure_target(isostep_c_objects)
isostep_make_shareable(isostep_c_objects)
target_compile_definitions(isostep_c_objects PRIVATE ISOSTEP_BUILDING)
target_include_directories(isostep_c_objects PRIVATE include ../include)
target_link_libraries(isostep_c_objects PUBLIC isostep::recording isostep::session)

# What each kind of library adds.
isostep_add_library(c_slim_parts src/no_scene_files.cpp)
target_link_libraries(isostep_c_slim_parts PUBLIC isostep::slim_client)
if(ISOSTEP_BUILD_SERVICE)
  isostep_add_library(c_parts src/scene_files.cpp)
  target_link_libraries(isostep_c_parts PUBLIC isostep::client isostep::formats)
endif()

isostep_add_c_libraries(isostep RULES_SOURCE ../session/src/no_linked_rules.cpp)
foreach(name IN ITEMS c c_slim)
  if(TARGET isostep_${name})
    add_library(isostep::${name} ALIAS isostep_${name})
    # It never changes, as no release takes a call away.
    set_target_properties(isostep_${name} PROPERTIES SOVERSION 1)
  endif()
endforeach()
