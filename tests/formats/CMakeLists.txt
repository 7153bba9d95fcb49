add_library(level_files STATIC level_files.cpp)
isostep_configure_target(level_files)
target_include_directories(level_files PUBLIC ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(level_files
  PUBLIC isostep::formats nlohmann_json::nlohmann_json
  PRIVATE draco::draco meshoptimizer::meshoptimizer PNG::PNG)

isostep_add_test(levels
  SOURCES gltf_geometry_test.cpp gltf_joints_test.cpp gltf_physics_test.cpp height_map_test.cpp
          included_levels_test.cpp
  LIBRARIES level_files isostep::proto)
target_compile_definitions(levels_test PRIVATE ISOSTEP_LEVELS="${PROJECT_SOURCE_DIR}/examples/levels")

isostep_add_test(formats
  SOURCES
    bad_scene_test.cpp
    json_reader_test.cpp
    mesh_files_test.cpp
    obj_file_test.cpp
    playground_test.cpp
    polygon_test.cpp
    scene_file_test.cpp
  LIBRARIES isostep::formats isostep::proto rapidcheck)
target_include_directories(formats_test PRIVATE ${PROJECT_SOURCE_DIR}/formats/src)
target_compile_definitions(formats_test PRIVATE
  ISOSTEP_SCENES="${PROJECT_SOURCE_DIR}/examples/scenes")
