isostep_add_test(session
  SOURCES bad_server_test.cpp fake_match.cpp match_test.cpp
  LIBRARIES isostep::bench isostep::room isostep::session rapidcheck)
