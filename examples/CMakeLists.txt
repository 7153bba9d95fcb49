function(isostep_add_example name library)
  add_executable(${name} ${name}.cpp)
  isostep_configure_target(${name})
  target_link_libraries(${name} PRIVATE ${library})
endfunction()

isostep_add_example(bodies isostep::engine)
isostep_add_example(drop_ball isostep::engine)
isostep_add_example(joints isostep::engine)
isostep_add_example(queries isostep::engine)
isostep_add_example(task_system isostep::engine)

add_subdirectory(football)

if(ISOSTEP_BUILD_SERVICE)
  isostep_add_example(join_match isostep::client)
  isostep_add_example(bot isostep::client)
endif()
