# Tokens, and who may do what. It has no gRPC, so every transport can share it.
find_package(nlohmann_json 3.11 CONFIG REQUIRED)
find_package(OpenSSL 3 REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(libjwt REQUIRED IMPORTED_TARGET GLOBAL libjwt)

isostep_add_library(access src/gate.cpp src/keys.cpp src/token.cpp)
target_include_directories(isostep_access PUBLIC include)
target_link_libraries(isostep_access
  PUBLIC isostep::protocol
  PRIVATE isostep::formats nlohmann_json::nlohmann_json OpenSSL::Crypto PkgConfig::libjwt)
