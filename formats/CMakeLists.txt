isostep_add_library(formats
  src/includes.cpp
  src/json_names.cpp
  src/json_reader.cpp
  src/json_scalar.cpp
  src/json_text.cpp
  src/level/add_level.cpp
  src/level/gltf/accessor.cpp
  src/level/gltf/colliders.cpp
  src/level/gltf/document.cpp
  src/level/gltf/draco.cpp
  src/level/gltf/filters.cpp
  src/level/gltf/freedoms.cpp
  src/level/gltf/gltf_level.cpp
  src/level/gltf/joints.cpp
  src/level/gltf/meshes.cpp
  src/level/gltf/meshopt.cpp
  src/level/gltf/motion.cpp
  src/level/gltf/nodes.cpp
  src/level/gltf/physics.cpp
  src/level/gltf/value.cpp
  src/level/height_map.cpp
  src/level/level_builder.cpp
  src/level/mesh_parts.cpp
  src/level/mesh_shapes.cpp
  src/level/obj_level.cpp
  src/level/png_samples.cpp
  src/level/simple_shapes.cpp
  src/level/transform.cpp
  src/mesh_files.cpp
  src/message_builder.cpp
  src/obj_file.cpp
  src/obj_statements.cpp
  src/polygon.cpp
  src/printable.cpp
  src/scene_file.cpp
  src/scene_writer.cpp
  src/settings_file.cpp
  src/text_file.cpp)
target_include_directories(isostep_formats PUBLIC include PRIVATE src)
target_link_libraries(isostep_formats
  PUBLIC isostep::engine
  PRIVATE isostep::proto absl::strings isostep_found::boost draco::draco fmt::fmt glm::glm
          meshoptimizer::meshoptimizer nlohmann_json::nlohmann_json PNG::PNG)
