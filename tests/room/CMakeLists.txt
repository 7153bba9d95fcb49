isostep_add_test(room
  SOURCES assets_test.cpp clocks_test.cpp desync_test.cpp events_test.cpp properties_test.cpp
          seats_test.cpp steps_test.cpp
  LIBRARIES isostep::room rapidcheck)
