# These need a real server and client, so they are apart from the other measures.
add_executable(network_measure join.cpp locate.cpp main.cpp)
isostep_configure_target(network_measure)
isostep_precompile(network_measure sources)
target_link_libraries(network_measure PRIVATE isostep::client isostep::measures isostep::service)
