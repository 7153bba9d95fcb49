// isostep serve: hosts worlds until SIGINT or SIGTERM.
#include <fmt/core.h>

#include <csignal>

#include "subcommands.hpp"

namespace isostep::cli {

Exit serve(ServerOptions options) {
    // The worlds must outlive whoever reads the log.
    std::signal(SIGPIPE, SIG_IGN);
    options.handle_signals = true;
    Result<Server> server = Server::start(options);
    if (!server.ok()) {
        const bool bad_flag = server.status().code == Code::invalid_argument;
        return fail(bad_flag ? Exit::bad_input : Exit::failure, server.status());
    }
    // A script that asked for port 0 waits for this line.
    fmt::print("listening on {}\n", server->address());
    flush_output();
    server->wait();
    return Exit::success;
}

}  // namespace isostep::cli
