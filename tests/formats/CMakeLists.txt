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
