# find_package(isostep [COMPONENTS engine|slim_client|client|service]). Each component brings those
# before it. With none named, it brings all that were installed.

include(${CMAKE_CURRENT_LIST_DIR}/IsostepDependencies.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/IsostepContract.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/IsostepGame.cmake)

set(isostep_wanted ${isostep_FIND_COMPONENTS})
foreach(isostep_component IN LISTS isostep_components)
  set(isostep_targets ${CMAKE_CURRENT_LIST_DIR}/${isostep_component}_targets.cmake)
  if(NOT EXISTS ${isostep_targets} OR (isostep_FIND_COMPONENTS AND NOT isostep_wanted))
    break()
  endif()
  cmake_language(CALL isostep_find_for_${isostep_component})
  include(${isostep_targets})
  set(isostep_${isostep_component}_FOUND TRUE)
  list(REMOVE_ITEM isostep_wanted ${isostep_component})
endforeach()

foreach(isostep_component IN LISTS isostep_wanted)
  if(isostep_FIND_REQUIRED_${isostep_component})
    set(isostep_FOUND FALSE)
    set(isostep_NOT_FOUND_MESSAGE "This installation has no component '${isostep_component}'.")
  endif()
endforeach()
