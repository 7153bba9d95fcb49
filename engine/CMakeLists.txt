# The engine's private headers, for its own sources and for the tests of its parts.
add_library(isostep_engine_private INTERFACE)
target_include_directories(isostep_engine_private INTERFACE include src)
target_link_libraries(isostep_engine_private INTERFACE isostep_found::xxhash isostep_found::protozero)

include(src/geometry/sources.cmake)

isostep_add_library(engine
  ${geometry_sources}
  src/assets/asset.cpp
  src/assets/asset_cooking.cpp
  src/assets/asset_store.cpp
  src/assets/cooker.cpp
  src/assets/sha256.cpp
  src/build.cpp
  src/codec.cpp
  src/collision/aabb_tree.cpp
  src/collision/approach.cpp
  src/collision/broad_phase.cpp
  src/collision/contact_points.cpp
  src/collision/continuous/bullets.cpp
  src/collision/continuous/continuous.cpp
  src/collision/continuous/courses.cpp
  src/collision/continuous/crossings.cpp
  src/collision/continuous/encounters.cpp
  src/collision/continuous/impact.cpp
  src/collision/continuous/jointed.cpp
  src/collision/continuous/path.cpp
  src/collision/continuous/resting.cpp
  src/collision/narrow_phase.cpp
  src/collision/packed_tree.cpp
  src/collision/pair_repair.cpp
  src/collision/proxies.cpp
  src/collision/sensors.cpp
  src/collision/surface_pairs.cpp
  src/commands/admission.cpp
  src/commands/body_edits.cpp
  src/commands/editor.cpp
  src/commands/joint_checks.cpp
  src/commands/joint_edits.cpp
  src/commands/seating.cpp
  src/commands/value_checks.cpp
  src/controllers/character.cpp
  src/controllers/controllers.cpp
  src/controllers/footing.cpp
  src/controllers/ground.cpp
  src/controllers/surroundings.cpp
  src/controllers/tyres.cpp
  src/controllers/vehicle.cpp
  src/controllers/wheels.cpp
  src/drawing.cpp
  src/dynamics/bounds.cpp
  src/dynamics/contact_graph.cpp
  src/dynamics/driven.cpp
  src/dynamics/explosion.cpp
  src/dynamics/group_solver.cpp
  src/dynamics/hits.cpp
  src/dynamics/islands.cpp
  src/dynamics/joints/breaking.cpp
  src/dynamics/joints/joint_lanes.cpp
  src/dynamics/joints/joint_schedule.cpp
  src/dynamics/joints/plan.cpp
  src/dynamics/kernels/dispatch.cpp
  src/dynamics/kernels/four.cpp
  src/dynamics/kernels/scalar.cpp
  src/dynamics/kinematic_targets.cpp
  src/dynamics/loads.cpp
  src/dynamics/lookahead.cpp
  src/dynamics/mass.cpp
  src/dynamics/schedule.cpp
  src/dynamics/sleep.cpp
  src/dynamics/solver.cpp
  src/event_log.cpp
  src/inventory/cooked_digest.cpp
  src/inventory/diff.cpp
  src/inventory/frame_diff.cpp
  src/inventory/inventory.cpp
  src/inventory/leaf_diff.cpp
  src/math/public_math.cpp
  src/math/trigonometry.cpp
  src/queries/closest_point.cpp
  src/queries/hit_list.cpp
  src/queries/linear_cast.cpp
  src/queries/overlap.cpp
  src/queries/penetration.cpp
  src/queries/query_shape.cpp
  src/queries/ray_cast.cpp
  src/queries/search.cpp
  src/queries/shape_cast.cpp
  src/rules/game.cpp
  src/rules/referee.cpp
  src/script.cpp
  src/snapshot/contents.cpp
  src/snapshot/rebuild.cpp
  src/snapshot/snapshot.cpp
  src/snapshot/validation.cpp
  src/state/adjacency.cpp
  src/state/assets.cpp
  src/state/bodies.cpp
  src/state/digest.cpp
  src/state/field_check.cpp
  src/state/hash_tree.cpp
  src/state/id_map.cpp
  src/state/joints.cpp
  src/state/names.cpp
  src/state/page_history.cpp
  src/state/save.cpp
  src/state/streaming_copy.cpp
  src/status.cpp
  src/step.cpp
  src/tasks/float_environment.cpp
  src/tasks/thread_pool.cpp
  src/testing.cpp
  src/trace.cpp
  src/world.cpp
  src/world_reads.cpp
  src/world_saves.cpp
  src/world_search.cpp)
target_include_directories(isostep_engine PUBLIC include)
target_link_libraries(isostep_engine
  PUBLIC isostep_found::protozero PRIVATE $<BUILD_INTERFACE:isostep_engine_private> Threads::Threads)

set_source_files_properties(src/build.cpp PROPERTIES SKIP_PRECOMPILE_HEADERS ON
  COMPILE_DEFINITIONS "ISOSTEP_RELEASE=\"${PROJECT_VERSION}\";ISOSTEP_SYSTEM=\"${CMAKE_SYSTEM_NAME}\"")

# XXH3 is twice as fast with its loops unrolled for each record's size.
set_source_files_properties(src/state/digest.cpp PROPERTIES
  COMPILE_OPTIONS $<$<CONFIG:Release,RelWithDebInfo>:-O3> SKIP_PRECOMPILE_HEADERS ON)

# What takes little of a tick or none, and what takes most.
isostep_optimize_for_web(isostep_engine -Oz
  "^src/(assets|build|codec|commands|drawing|inventory|rules|script|snapshot|testing|trace|world)")
isostep_optimize_for_web(isostep_engine -Oz
  "/(field_check|names|explosion|mass|cone|face_merging|hull_cooking|outline|polytope|scalar).cpp")
isostep_optimize_for_web(isostep_engine -O2
  "/(four|group_solver|lookahead|narrow_phase|broad_phase|packed_tree|contact_points|boxes|digest).cpp")

# The solver's widest kernels, which are chosen at run time if the processor has them.
if(NOT EMSCRIPTEN AND CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|AMD64|amd64)$")
  target_sources(isostep_engine PRIVATE src/dynamics/kernels/avx2.cpp)
  set_source_files_properties(src/dynamics/kernels/avx2.cpp PROPERTIES
    COMPILE_OPTIONS -mavx2 SKIP_PRECOMPILE_HEADERS ON)
  # On Windows, g++ does not align the stack for the 32-byte vectors that it keeps there.
  if(MINGW AND CMAKE_CXX_COMPILER_ID STREQUAL GNU)
    set_property(SOURCE src/dynamics/kernels/avx2.cpp APPEND PROPERTY
      COMPILE_OPTIONS -Wa,-muse-unaligned-vector-move)
  endif()
endif()
