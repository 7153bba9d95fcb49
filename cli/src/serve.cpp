// isostep serve: hosts worlds until it is stopped or drained.
#include <fmt/core.h>

#include <csignal>
#include <utility>

#include "open_files.hpp"
#include "serve_settings.hpp"

namespace isostep::cli {
namespace {

void print_config(ServerOptions& options) {
    const char* before = "{";
    for (const Setting& setting : settings_of(options)) {
        fmt::print("{}\n  \"{}\": {}", std::exchange(before, ","), setting.name, setting.json());
    }
    fmt::print("\n}}\n");
}

Exit serve(ServerOptions& options) {
    // The worlds must outlive whoever reads the log, and a file that may grow no more.
    std::signal(SIGPIPE, SIG_IGN);
    std::signal(SIGXFSZ, SIG_IGN);
    std::signal(SIGHUP, SIG_IGN);  // Operators send it after a rotation, which needs no signal.
    allow_most_open_files();
    options.handle_signals = true;
    Result<Server> server = Server::start(options);
    if (!server.ok()) {
        const bool bad_flag = server.status().code == Code::invalid_argument;
        return fail(bad_flag ? Exit::bad_input : Exit::failure, server.status());
    }
    // A script that asked for port 0 waits for these lines.
    fmt::print("listening on {}\n", server->address());
    if (!options.http.empty()) {
        fmt::print("http on {}\n", server->http_address());
    }
    if (!options.metrics.empty()) {
        fmt::print("metrics on {}\n", server->metrics_address());
    }
    flush_output();
    server->wait();
    return server->outcome().ok() ? Exit::success : fail(Exit::failure, server->outcome());
}

}  // namespace

Exit run_serve(const ServeFlags& flags) {
    Result<ServerOptions> options = gather_options(flags);
    if (!options.ok()) {
        return fail(Exit::bad_input, options.status());
    }
    if (flags.print_config) {
        print_config(*options);
        return Exit::success;
    }
    return serve(*options);
}

}  // namespace isostep::cli
