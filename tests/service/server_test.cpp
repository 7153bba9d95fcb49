// Starting, stopping, health and reflection.
#include <grpcpp/generic/generic_stub.h>

#include <csignal>
#include <future>

#include "service/served.hpp"

namespace isostep::test {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;

/// Calls a method that we have no stub for, with a request that holds one short string.
std::string ask(const Served& served, const std::string& method, int field,
                const std::string& text) {
    const grpc::Slice slice(
        std::string{static_cast<char>(field * 8 + 2), static_cast<char>(text.size())} + text);
    const grpc::ByteBuffer request(&slice, 1);
    grpc::ByteBuffer response;
    grpc::ClientContext context;
    std::promise<grpc::Status> done;
    grpc::GenericStub(served.channel)
        .UnaryCall(&context, method, {}, &request, &response,
                   [&](const grpc::Status& status) { done.set_value(status); });
    const grpc::Status status = done.get_future().get();
    grpc::Slice bytes;
    if (!status.ok() || !response.DumpToSingleSlice(&bytes).ok()) {
        return status.error_message();
    }
    return {bytes.begin(), bytes.end()};
}

TEST(Server, ListensOnLoopbackByDefault) {
    EXPECT_THAT(ServerOptions().listen, ::testing::StartsWith("127.0.0.1:"));
}

TEST(Server, ATakenPortIsAClearError) {
    const Served served;
    const Status status = Server::start({.listen = served.server.address()}).status();
    EXPECT_EQ(status.code, Code::unavailable);
    EXPECT_THAT(status.message, AllOf(HasSubstr(served.server.address()), HasSubstr("in use")));
}

TEST(Server, ABadOptionIsNamed) {
    for (const char* listen : {"", "127.0.0.1", ":0", "127.0.0.1:", "127.0.0.1:65536",
                               "127.0.0.1:-1", "127.0.0.1:0x", "::1:0"}) {
        EXPECT_EQ(Server::start({.listen = listen}).status().field, "listen") << listen;
    }
    EXPECT_EQ(Server::start({.listen = "127.0.0.1:0", .workers = 1000}).status().field, "workers");
}

TEST(Server, ReportsItselfAndEachServiceAsServing) {
    const Served served;
    const std::string serving = "\x08\x01";
    for (const char* name : {"", "isostep.v1.WorldService", "isostep.v1.PlayService"}) {
        EXPECT_EQ(ask(served, "/grpc.health.v1.Health/Check", 1, name), serving);
    }
}

TEST(Server, ReflectionDescribesEveryServiceHealthIncluded) {
    const Served served;
    const std::string method = "/grpc.reflection.v1alpha.ServerReflection/ServerReflectionInfo";
    constexpr int file_containing_symbol = 4;
    constexpr int list_services = 7;
    EXPECT_THAT(ask(served, method, list_services, "*"),
                AllOf(HasSubstr("isostep.v1.WorldService"), HasSubstr("isostep.v1.PlayService"),
                      HasSubstr("isostep.v1.AuditService"), HasSubstr("grpc.health.v1.Health")));
    EXPECT_THAT(ask(served, method, file_containing_symbol, "grpc.health.v1.Health"),
                HasSubstr("HealthCheckResponse"));
}

TEST(Server, StoppingTellsPlayersWatchersAndCallersWhy) {
    constexpr Tick endless = Tick{1} << 40U;
    Served served({.max_ticks_per_step = endless});
    served.create();
    served.create(arena(), v1::CLOCK_MANUAL, "busy");
    Connection undecided(served.channel);
    const auto client = served.join(player());
    served.step(4);
    client->read_to_tick(4);
    grpc::ClientContext context;
    const auto watcher =
        Worlds(served.channel).WatchWorld(&context, Served::about<v1::WatchWorldRequest>());
    v1::WatchWorldResponse seen;
    ASSERT_TRUE(watcher->Read(&seen));
    auto step = std::async(std::launch::async, [&] { return served.step(endless, "busy").status; });
    while (served.info("busy").tick() == 0) {
    }

    auto stopped = std::async(std::launch::async, [&] { served.server.stop(); });
    const play::Closed closed = client->finish();
    EXPECT_EQ(closed.reason, play::CloseReason::server_stopping);
    EXPECT_EQ(closed.last_tick, 4);
    EXPECT_EQ(undecided.finish().reason, play::CloseReason::server_stopping);
    EXPECT_TRUE(fails(watcher->Finish(), grpc::StatusCode::UNAVAILABLE, "server is stopping"));
    EXPECT_TRUE(fails(step.get(), grpc::StatusCode::UNAVAILABLE, "server is stopping"));
    served.server.wait();
    stopped.get();
}

TEST(Server, ASignalEndsTheWaitAndFreesThePort) {
    Server server = *Server::start(
        {.listen = "127.0.0.1:0", .log_level = LogLevel::off, .handle_signals = true});
    EXPECT_GE(server.workers(), 1);
    ASSERT_EQ(std::raise(SIGTERM), 0);
    server.wait();
    EXPECT_TRUE(Server::start({.listen = server.address(), .log_level = LogLevel::off}).ok());
}

}  // namespace
}  // namespace isostep::test
