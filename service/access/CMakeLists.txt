# Tokens, and who may do what. It has no gRPC, so every transport can share it.

isostep_add_library(access src/gate.cpp src/keys.cpp src/token.cpp)
target_include_directories(isostep_access PUBLIC include)
target_link_libraries(isostep_access
  PUBLIC isostep::protocol
  PRIVATE isostep::formats nlohmann_json::nlohmann_json OpenSSL::Crypto PkgConfig::libjwt)
