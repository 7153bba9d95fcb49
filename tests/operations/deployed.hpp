// `isostep serve` in a process of its own, which a test may kill and start again.
#pragma once

#include <gmock/gmock.h>

#include <csignal>
#include <functional>
#include <optional>

#include "cli/process.hpp"
#include "client/hosted.hpp"
#include "support/file_contents.hpp"
#include "support/scratch_folder.hpp"

namespace isostep {

using Words = std::vector<std::string>;

class Deployed {
public:
    explicit Deployed(Words flags = {}, const std::string& program = ISOSTEP_PROGRAM);

    /// On the same port as before.
    void start(const std::string& program = ISOSTEP_PROGRAM);
    Outcome stop(int signal = SIGINT);
    void restart(int signal) {
        stop(signal);
        start();
    }
    /// Each has a connection of its own.
    [[nodiscard]] Backend backend(const Credentials& credentials = {}) const {
        return {address, credentials, patience};
    }
    [[nodiscard]] Result<Client> join(SessionOptions options = {},
                                      const Credentials& credentials = {}) const;
    /// Replays the world's recording in another process, and returns the hash that that ends on.
    [[nodiscard]] std::string replayed_hash(const std::string& world_id) const;

    std::optional<Process> process;
    std::string address = "127.0.0.1:0";
    std::string http;

private:
    Words flags_;
};

/// Polls. It throws if that does not come to hold.
void await_that(const std::function<bool()>& holds);

inline Batch create_ball(BodyId id) {
    return {{BodyDef{.id = id,
                     .type = BodyType::static_body,
                     .position = {3.0 * static_cast<double>(id % 10'000), -50, 0},
                     .shapes = {{.geometry = Sphere{0.5F}}}}}};
}

// NOLINTNEXTLINE(readability-identifier-naming): as GoogleMock's matchers are named.
MATCHER(IsOk, "") {
    *result_listener << arg.to_string();
    return arg.ok();
}

}  // namespace isostep
