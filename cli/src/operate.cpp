// isostep token, health and drain.
#include <fmt/core.h>

#include "subcommands.hpp"

namespace isostep::cli {

Exit run_token(const TokenFlags& flags) {
    const auto now_s =
        std::chrono::system_clock::now().time_since_epoch() / std::chrono::seconds(1);
    Grant grant = flags.grant;
    grant.expires_at_s = static_cast<std::uint64_t>(now_s) + flags.seconds;
    const Result<std::string> token = sign_token(grant, flags.key);
    if (!token.ok()) {
        return fail_call(token.status());
    }
    fmt::print("{}\n", *token);
    return Exit::success;
}

Exit run_health(const HealthFlags& flags) {
    const Status status =
        probe_server(flags.http, flags.ready ? Probe::readiness : Probe::liveness);
    if (!status.ok()) {
        return fail_call(status);
    }
    fmt::print("ok\n");
    return Exit::success;
}

Exit run_drain(const DrainFlags& flags) {
    const Result<std::uint32_t> matches =
        Backend(flags.server.address, flags.server.credentials).drain(flags.timeout_ms);
    if (!matches.ok()) {
        return fail_call(matches.status());
    }
    fmt::print("Draining. Matches with players: {}.\n", *matches);
    return Exit::success;
}

}  // namespace isostep::cli
