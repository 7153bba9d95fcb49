// The server beside a stand-in for the REST API of Agones' sidecar.
#include <mutex>
#include <nlohmann/json.hpp>

#include "operations/deployed.hpp"
#include "operations/http_peer.hpp"

namespace isostep {
namespace {

using nlohmann::json;

class Sidecar {
public:
    [[nodiscard]] std::string port() const { return http_.port(); }

    json at(const char* pointer) const {
        const std::lock_guard lock(mutex_);
        return server_.value(json::json_pointer(pointer), json());
    }

    void set(const char* pointer, json value) {
        const std::lock_guard lock(mutex_);
        server_[json::json_pointer(pointer)] = std::move(value);
    }

private:
    std::string answer(const std::string& call, const std::string& body) {
        const std::map<std::string, std::string> states{{"POST /ready", "Ready"},
                                                        {"POST /allocate", "Allocated"},
                                                        {"POST /shutdown", "Shutdown"}};
        const std::lock_guard lock(mutex_);
        if (states.contains(call)) {
            server_["status"]["state"] = states.at(call);
        } else if (call == "PUT /metadata/label") {
            const json label = json::parse(body);
            server_["object_meta"]["labels"]["agones.dev/sdk-" + label.value("key", "")] =
                label.at("value");
        } else if (call == "PATCH /v1beta1/counters/rooms") {
            json& count = server_["status"]["counters"]["rooms"]["count"];
            count = std::to_string(std::stoi(count.get<std::string>()) +
                                   std::stoi(json::parse(body).value("countDiff", "")));
        } else {
            EXPECT_THAT(call, ::testing::AnyOf("POST /health", "GET /gameserver"));
        }
        return call == "GET /gameserver" ? server_.dump() : "{}";
    }

    mutable std::mutex mutex_;
    json server_ = json::parse(R"({"status": {"state": "Scheduled", "address": "127.0.0.1",
        "ports": [{"name": "game-tcp", "port": 7001}, {"name": "game-udp", "port": 7002}],
        "counters": {"rooms": {"count": "0", "capacity": "10"}}}})");
    HttpStandIn http_{
        [this](const std::string& call, const std::string& body) { return answer(call, body); }};
};

TEST(Agones, APodIsReadyCountsItsRoomsAndOnceOutdatedShutsDownAfterItsMatchesAreArchived) {
    const ScratchFolder archive;
    Sidecar sidecar;
    Deployed server({"--agones-port", sidecar.port(), "--archive", archive.path().string()});
    const Backend backend = server.backend();
    await_that([&] { return sidecar.at("/status/state") == "Ready"; });
    EXPECT_EQ(sidecar.at("/object_meta/labels/agones.dev~1sdk-simulation-version"),
              std::to_string(simulation_version));

    EXPECT_EQ(backend.create_world("first", small_arena(), {.clock = Clock::real_time})->address,
              "127.0.0.1:7001");
    ASSERT_TRUE(backend.create_world("second", small_arena(), {.clock = Clock::manual}).ok());
    await_that([&] {
        return sidecar.at("/status/counters/rooms/count") == "2" &&
               sidecar.at("/status/state") == "Allocated";
    });

    sidecar.set("/object_meta/labels/isostep-outdated", "true");
    await_that(
        [&] { return sidecar.at("/object_meta/labels/agones.dev~1sdk-accepting") == "false"; });
    EXPECT_EQ(backend.create_world("third", {}).status().code, Code::unavailable);
    ASSERT_TRUE(backend.finish_world("first", "").ok());
    await_that([&] { return sidecar.at("/status/counters/rooms/count") == "1"; });
    EXPECT_EQ(sidecar.at("/status/state"), "Allocated");
    ASSERT_TRUE(backend.finish_world("second", "").ok());
    await_that([&] { return sidecar.at("/status/state") == "Shutdown"; });
    EXPECT_EQ(std::distance(std::filesystem::directory_iterator(archive.path()), {}), 4);
    EXPECT_EQ(server.process->finish().status, 0);
}

}  // namespace
}  // namespace isostep
