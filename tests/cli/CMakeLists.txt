# The example bot, with some of the engine's objects replaced.
set(engine ${PROJECT_SOURCE_DIR}/engine/src)
add_library(bot_main OBJECT ${PROJECT_SOURCE_DIR}/examples/bot.cpp)
isostep_configure_target(bot_main)
target_link_libraries(bot_main PUBLIC isostep::client)
function(add_odd_bot name release)
  add_executable(${name} ${engine}/build.cpp ${ARGN})
  target_compile_definitions(${name} PRIVATE ISOSTEP_RELEASE="${release}" ISOSTEP_SYSTEM="Linux")
  target_link_libraries(${name} PRIVATE bot_main isostep_engine_private)
endfunction()

add_odd_bot(earlier_bot 0.0.1 earlier_release.cpp)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|AMD64|amd64)$")
  add_odd_bot(fused_bot ${PROJECT_VERSION} ${engine}/dynamics/kernels/avx2.cpp)
  target_compile_options(fused_bot PRIVATE -mavx2 -mfma)
else()
  add_odd_bot(fused_bot ${PROJECT_VERSION} ${engine}/dynamics/kernels/four.cpp)
endif()
target_compile_options(fused_bot PRIVATE -O2 -ffp-contract=fast)

isostep_add_test(cli
  SOURCES audit_test.cpp grpcurl_test.cpp import_test.cpp lockstep_test.cpp process.cpp program_test.cpp
  LIBRARIES isostep::bench isostep::client isostep::formats isostep::service
            nlohmann_json::nlohmann_json)
add_dependencies(cli_test isostep bot earlier_bot fused_bot drop_ball join_match)
target_compile_definitions(cli_test PRIVATE
  ISOSTEP_PROGRAM="$<TARGET_FILE:isostep>"
  ISOSTEP_BOT="$<TARGET_FILE:bot>"
  ISOSTEP_EARLIER_BOT="$<TARGET_FILE:earlier_bot>"
  ISOSTEP_FUSED_BOT="$<TARGET_FILE:fused_bot>"
  ISOSTEP_DROP_BALL="$<TARGET_FILE:drop_ball>"
  ISOSTEP_JOIN_MATCH="$<TARGET_FILE:join_match>"
  ISOSTEP_LEVELS="${PROJECT_SOURCE_DIR}/examples/levels"
  ISOSTEP_SCENES="${PROJECT_SOURCE_DIR}/examples/scenes")
