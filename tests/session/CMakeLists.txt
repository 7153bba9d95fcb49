isostep_add_test(session
  SOURCES assets_test.cpp bad_server_test.cpp fake_match.cpp match_test.cpp
  LIBRARIES isostep::bench isostep::room isostep::session rapidcheck)
