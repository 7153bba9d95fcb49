#include "viewing.hpp"

#include <fmt/core.h>

#include "interruption.hpp"

namespace isostep::cli {

Result<Server> start_for_browser(const std::string& http, ServerOptions options) {
    if (!has_inspector()) {
        return Status{Code::failed_precondition, "",
                      "this program was built without the inspector; `./dev build` includes it"};
    }
    if (!http.empty() && !is_loopback(http)) {
        return Status{Code::invalid_argument, "--http",
                      "must be on loopback, such as 127.0.0.1:8080. For others to join, use serve"};
    }
    options.listen = "127.0.0.1:0";
    options.http = http.empty() ? options.listen : http;
    options.log_level = LogLevel::warning;
    return Server::start(options);
}

Exit fail_start(const Status& status) {
    return fail(status.code == Code::invalid_argument ? Exit::bad_input : Exit::failure, status);
}

void invite(const Server& server, const std::string& route) {
    catch_interruption();
    fmt::print("Open http://{}/#/{}\n", server.http_address(), route);
    fmt::print("Other clients join at {}. Ctrl+C stops it.\n", server.address());
    flush_output();
}

}  // namespace isostep::cli
