# It needs a real server and client, so it is apart from the other measures.
add_executable(join_measure join.cpp)
isostep_configure_target(join_measure)
isostep_precompile(join_measure sources)
target_link_libraries(join_measure PRIVATE isostep::client isostep::measures isostep::service)
