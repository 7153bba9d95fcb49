# Materials, events, sensors, assets, and all features at once. Through the public headers alone.

isostep_add_test(features
  SOURCES
    asset_test.cpp
    body_change_test.cpp
    drawing_test.cpp
    event_test.cpp
    history_test.cpp
    impact_use_test.cpp
    joint_use_test.cpp
    material_test.cpp
    observed.cpp
    random_commands.cpp
    rules_test.cpp
    sensor_test.cpp
    state_cases_test.cpp
    world_size_test.cpp
  LIBRARIES world_fixtures rapidcheck)

add_test(NAME Examples.TheConveyorCarriesEveryBarrelOffTheWorld COMMAND bodies)
set_tests_properties(Examples.TheConveyorCarriesEveryBarrelOffTheWorld PROPERTIES LABELS examples)
