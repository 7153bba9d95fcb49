isostep_add_test(client
  SOURCES backend_test.cpp client_test.cpp match_test.cpp
  LIBRARIES isostep::bench isostep::client isostep::service)
