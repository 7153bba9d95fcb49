isostep_add_test(audit
  SOURCES causes_test.cpp diff_test.cpp every_field_test.cpp golden_coverage_test.cpp
          hearing.cpp limits_test.cpp
          recording_test.cpp sync_test.cpp
  LIBRARIES golden_scenes isostep::host isostep::recording isostep::session
            isostep_engine_private SQLite::SQLite3 rapidcheck)
