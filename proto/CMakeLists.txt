# isostep::proto holds the messages, and isostep::proto_grpc the service stubs.

function(isostep_add_protos target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "GRPC" "" "")
  set(out ${CMAKE_CURRENT_BINARY_DIR})
  set(suffix pb)
  set(generator --cpp_out=${out})
  if(arg_GRPC)
    set(suffix grpc.pb)
    set(generator --grpc_out=${out} --plugin=protoc-gen-grpc=$<TARGET_FILE:gRPC::grpc_cpp_plugin>)
  endif()
  add_library(isostep_${target} STATIC)
  add_library(isostep::${target} ALIAS isostep_${target})
  foreach(name IN LISTS arg_UNPARSED_ARGUMENTS)
    set(generated ${out}/isostep/v1/${name}.${suffix}.cc ${out}/isostep/v1/${name}.${suffix}.h)
    add_custom_command(OUTPUT ${generated}
      COMMAND protobuf::protoc ${generator} -I ${CMAKE_CURRENT_SOURCE_DIR} isostep/v1/${name}.proto
      DEPENDS isostep/v1/${name}.proto
      VERBATIM)
    target_sources(isostep_${target} PRIVATE ${generated})
  endforeach()
  isostep_make_shareable(isostep_${target})
  target_compile_features(isostep_${target} PUBLIC cxx_std_20)
  target_include_directories(isostep_${target} SYSTEM PUBLIC ${out})
endfunction()

isostep_add_protos(proto vectors material geometry assets body joint controller seat game
  settings commands frame events scene scene_file queries profile snapshot clock selections
  desync match play_audit play_requests play_states play_responses play_service world_service audit_service)
target_link_libraries(isostep_proto PUBLIC protobuf::libprotobuf)

isostep_add_protos(proto_grpc GRPC play_service world_service audit_service)
target_link_libraries(isostep_proto_grpc PUBLIC isostep::proto gRPC::grpc++)
