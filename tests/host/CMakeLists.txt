isostep_add_test(host
  SOURCES host_test.cpp parts_test.cpp udp_port_test.cpp
  LIBRARIES isostep::envelope isostep::host)
