isostep_add_test(room
  SOURCES clocks_test.cpp desync_test.cpp properties_test.cpp seats_test.cpp steps_test.cpp
  LIBRARIES isostep::room rapidcheck)
