isostep_add_test(client
  SOURCES client_test.cpp
  LIBRARIES isostep::bench isostep::client isostep::service)
