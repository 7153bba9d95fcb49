isostep_add_test(host SOURCES host_test.cpp parts_test.cpp LIBRARIES isostep::host)
