# `cpack` makes a tarball of everything, and the Debian packages isostep and isostep-dev.
set(CPACK_GENERATOR TGZ DEB)
set(CPACK_PACKAGE_CONTACT "The Isostep authors")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Lockstep server for deterministic rigid-body worlds")
set(CPACK_PACKAGE_FILE_NAME
  isostep-${PROJECT_VERSION}-${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR}/packages)
set(CPACK_STRIP_FILES ON)

set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_RUNTIME_PACKAGE_NAME isostep)
set(CPACK_DEBIAN_RUNTIME_DESCRIPTION
  "The program, the C libraries, the bindings, the .proto files and the manual.")
set(CPACK_DEBIAN_RUNTIME_PACKAGE_SECTION net)
set(CPACK_DEBIAN_RUNTIME_PACKAGE_SHLIBDEPS ON)

set(CPACK_DEBIAN_DEVELOPMENT_PACKAGE_NAME isostep-dev)
set(CPACK_DEBIAN_DEVELOPMENT_DESCRIPTION
  "The headers, static libraries and CMake package with which a game is built.")
set(CPACK_DEBIAN_DEVELOPMENT_PACKAGE_SECTION libdevel)
string(JOIN ", " CPACK_DEBIAN_DEVELOPMENT_PACKAGE_DEPENDS "isostep (= ${PROJECT_VERSION})"
  libboost-dev libcli11-dev libdraco-dev libfmt-dev libglm-dev libgrpc++-dev libjwt-dev
  libmeshoptimizer-dev libpng-dev libprotobuf-dev libprotozero-dev libsodium-dev libspdlog-dev
  libsqlite3-dev libssl-dev libzstd-dev nlohmann-json3-dev pkg-config prometheus-cpp-dev
  protobuf-compiler protobuf-compiler-grpc)
include(CPack)
