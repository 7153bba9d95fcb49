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

# The tutorial is built against an installed package. This only describes it, for the linter.
add_library(crates_objects OBJECT EXCLUDE_FROM_ALL crates/crates.cpp)
isostep_configure_target(crates_objects)
target_link_libraries(crates_objects PRIVATE isostep::engine)

if(ISOSTEP_BUILD_SERVICE)
  isostep_add_example(join_match isostep::client)
  isostep_add_example(bot isostep::client)
endif()

# A sanitized library loads only into a program that is.
if(ISOSTEP_BUILD_CLIENT AND NOT CMAKE_CXX_FLAGS MATCHES -fsanitize)
  enable_language(C)
  add_executable(c_bot bots/bot.c)
  set_target_properties(c_bot PROPERTIES
    C_STANDARD 99 C_EXTENSIONS OFF COMPILE_WARNING_AS_ERROR ${ISOSTEP_WARNINGS_AS_ERRORS})
  target_compile_options(c_bot PRIVATE -Wall -Wextra -Wpedantic)
  target_link_libraries(c_bot PRIVATE isostep::c_slim)
endif()
