# The objects are linked in, and not loaded, so that the sanitizers see them.
isostep_add_test(c_api
  SOURCES layout_test.cpp mistakes_test.cpp rules_test.cpp world_test.cpp
          ../../client/session/src/no_linked_rules.cpp
  LIBRARIES isostep::c_header isostep::c_objects isostep::c_slim_parts rapidcheck)
