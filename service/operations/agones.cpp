#include "operations/agones.hpp"

#include <algorithm>
#include <cctype>
#include <nlohmann/json.hpp>
#include <utility>

#include "isostep/build.hpp"
#include "isostep/rules.hpp"
#include "operations/http_call.hpp"

namespace isostep::service {
namespace {

using Json = nlohmann::json;

/// An allocation counts a room before the backend has made its world, which has this long to come.
constexpr std::size_t grace_readings = 10;

/// Kubernetes allows 63 characters of a few kinds, with a letter or digit at each end.
std::string label_value(const std::string& text) {
    std::string value = text.substr(0, 63);
    std::ranges::replace_if(
        value,
        [](unsigned char letter) {
            return std::isalnum(letter) == 0 && letter != '.' && letter != '_';
        },
        '-');
    value.erase(value.find_last_not_of("-._") + 1);
    return value.erase(0, value.find_first_not_of("-._"));
}

/// Protobuf's JSON has a 64-bit number as a string, and may leave out a zero.
std::int64_t number_at(const Json& object, const char* key) {
    const Json value = object.value(key, Json(0));
    return value.is_string() ? std::stoll(value.get<std::string>()) : value.get<std::int64_t>();
}

Json member(const Json& object, const char* key, const Json& absent = Json::object()) {
    const auto found = object.find(key);
    return found == object.end() || found->is_null() ? absent : *found;
}

}  // namespace

struct Agones::GameServer {
    std::string state{};
    std::string host{};
    std::uint16_t port = 0;
    std::uint16_t udp_port = 0;
    bool is_outdated = false;
    // Of the counter `rooms`. Both are 0 without it.
    std::int64_t count = 0;
    std::int64_t capacity = 0;
};

Agones::Agones(std::uint16_t port, Host& host, Lifecycle& lifecycle, PublicAddress* address,
               const Log& log)
    : sidecar_{"localhost", port},
      host_(host),
      lifecycle_(lifecycle),
      address_(address),
      log_(log) {}

Result<Agones::GameServer> Agones::read_game_server() const {
    const Result<std::string> body = http_call(sidecar_, "GET", "/gameserver");
    GameServer server;
    const Status read = !body.ok() ? body.status() : catch_failure([&] {
        const Json all = Json::parse(*body);
        const Json status = member(all, "status");
        server.state = status.value("state", "");
        server.host = status.value("address", "");
        // One port that is TCPUDP becomes two, with these endings.
        for (const Json& each : member(status, "ports", Json::array())) {
            const std::string name = each.value("name", "");
            const auto port = static_cast<std::uint16_t>(number_at(each, "port"));
            server.port = name == "game" || name == "game-tcp" ? port : server.port;
            server.udp_port = name == "game-udp" ? port : server.udp_port;
        }
        server.is_outdated =
            member(member(all, "object_meta"), "labels").value("isostep-outdated", "") == "true";
        const Json rooms = member(member(status, "counters"), "rooms");
        server.count = number_at(rooms, "count");
        server.capacity = number_at(rooms, "capacity");
        return Status{};
    });
    return read.ok() ? Result(std::move(server)) : read;
}

Status Agones::post(const std::string& path) const {
    return http_call(sidecar_, "POST", path, "{}").status();
}

Status Agones::set_labels() {
    const Execution execution = host_.execution();
    const std::map<std::string, std::string> labels{
        {"accepting", host_.check_has_room().ok() ? "true" : "false"},
        {"release", label_value(this_build(execution).release)},
        {"rules", execution.rules ? label_value(to_string(execution.rules->id())) : "none"},
        {"simulation-version", std::to_string(simulation_version)}};
    for (const auto& [key, value] : labels) {
        if (labels_[key] == value) {
            continue;
        }
        const Json label{{"key", key}, {"value", value}};
        if (Status status = http_call(sidecar_, "PUT", "/metadata/label", label.dump()).status();
            !status.ok()) {
            return status;
        }
        labels_[key] = value;
    }
    return {};
}

// Agones deletes a pod that is Ready when it likes, and leaves one that is Allocated alone.
Status Agones::settle_state(const GameServer& server, std::int64_t rooms, bool is_archived) {
    empty_readings_ = rooms == 0 && server.count == 0 && is_archived ? empty_readings_ + 1 : 0;
    if (server.state == "Allocated") {
        is_announced_ = true;
        if (empty_readings_ < grace_readings || is_outdated_) {
            return {};
        }
        empty_readings_ = 0;
        return post("/ready");
    }
    if (!is_announced_) {
        Status status = post("/ready");
        is_announced_ = status.ok();
        return status;
    }
    empty_readings_ = 0;
    return server.state == "Ready" && rooms > 0 ? post("/allocate") : Status{};
}

// It sends a difference, never a count, so as not to undo an allocation that it has yet to see.
Status Agones::settle_count(const GameServer& server, std::int64_t rooms) {
    excesses_.push_front(server.count - std::min(rooms, server.capacity));
    excesses_.resize(std::min(excesses_.size(), grace_readings));
    const bool is_judged = excesses_.front() < 0 || excesses_.size() == grace_readings;
    const std::int64_t excess = is_judged ? std::ranges::min(excesses_) : 0;
    if (excess == 0) {
        return {};
    }
    excesses_.clear();
    const Json change{{"countDiff", std::to_string(-excess)}};
    return http_call(sidecar_, "PATCH", "/v1beta1/counters/rooms", change.dump()).status();
}

void Agones::tend() {
    const Status health = host_.is_responsive() ? post("/health") : Status{};
    const Result<GameServer> server = health.ok() ? read_game_server() : health;
    if (!server.ok()) {
        complaint_.update(server.status());
        return;
    }
    if (address_ != nullptr && !server->host.empty() && server->port != 0) {
        const bool is_ipv6 = server->host.find(':') != std::string::npos;
        address_->set(ListenAddress{is_ipv6 ? "[" + server->host + "]" : server->host, server->port}
                          .to_string(),
                      server->udp_port);
    }
    if (server->is_outdated && !std::exchange(is_outdated_, true)) {
        log_.write(LogLevel::info, "this pod is outdated, and stops after its matches");
        host_.drain();
    }
    Census census = host_.census();
    const auto rooms =
        static_cast<std::int64_t>(census.matches + census.worlds[WorldState::manual]);
    // The labels come first, so that no allocation finds the pod without them.
    Status status = set_labels();
    status = status.ok() ? settle_state(*server, rooms, census.unarchived == 0) : status;
    complaint_.update(status.ok() ? settle_count(*server, rooms) : status);
    if (is_outdated_ && census.worlds_in_use == 0 && census.unarchived == 0) {
        lifecycle_.ask_to_stop();
    }
}

void Agones::shut_down() { complaint_.update(post("/shutdown")); }

}  // namespace isostep::service
