find_package(Boost 1.74 CONFIG REQUIRED)
find_package(fmt CONFIG REQUIRED)
find_package(nlohmann_json 3.11 CONFIG REQUIRED)

isostep_add_library(formats
  src/json_names.cpp
  src/json_reader.cpp
  src/json_scalar.cpp
  src/json_text.cpp
  src/mesh_files.cpp
  src/message_builder.cpp
  src/obj_file.cpp
  src/obj_statements.cpp
  src/polygon.cpp
  src/printable.cpp
  src/scene_file.cpp
  src/settings_file.cpp
  src/text_file.cpp)
target_include_directories(isostep_formats PUBLIC include)
target_link_libraries(isostep_formats
  PUBLIC isostep::engine
  PRIVATE isostep::proto Boost::headers fmt::fmt nlohmann_json::nlohmann_json)
