isostep_add_test(service
  SOURCES access_test.cpp assets_test.cpp audit_service_test.cpp descriptors_test.cpp
          play_service_test.cpp reports_test.cpp served.cpp
          server_test.cpp world_service_test.cpp
  LIBRARIES isostep::access isostep::recording isostep::service isostep::proto_grpc)

isostep_add_test(service_linkage SOURCES linkage_test.cpp LIBRARIES isostep::service isostep::proto)
