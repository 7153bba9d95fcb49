// A program of its own: one that names a generated message would link its descriptor by itself.
#include <google/protobuf/descriptor.h>
#include <gtest/gtest.h>

#include "isostep/server.hpp"

namespace isostep::test {
namespace {

TEST(ServerAlone, CarriesTheDescriptorsThatReflectionServes) {
    ASSERT_TRUE(Server::start({.listen = "127.0.0.1:0", .log_level = LogLevel::off}).ok());
    const auto* pool = google::protobuf::DescriptorPool::generated_pool();
    for (const char* name : {"isostep.v1.WorldService", "isostep.v1.PlayService",
                             "isostep.v1.AuditService", "grpc.health.v1.Health"}) {
        EXPECT_NE(pool->FindServiceByName(name), nullptr) << name;
    }
}

}  // namespace
}  // namespace isostep::test
