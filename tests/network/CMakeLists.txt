isostep_add_test(network
  SOURCES envelope_test.cpp faults_test.cpp match_test.cpp prediction_test.cpp resume_test.cpp
          simulator.cpp thin_test.cpp
  LIBRARIES isostep::bench isostep::envelope isostep::room isostep::session)

# These play for a minute each, which is too long under a sanitizer.
isostep_add_test(network_large
  SOURCES long_match_test.cpp simulator.cpp
  LIBRARIES isostep::bench isostep::envelope isostep::room isostep::session)
