#include "operations/deployed.hpp"

#include <nlohmann/json.hpp>
#include <thread>

namespace isostep {

Deployed::Deployed(Words flags, const std::string& program) : flags_(std::move(flags)) {
    start(program);
}

void Deployed::start(const std::string& program) {
    Words words{program, "serve", "--listen", address, "--http", "127.0.0.1:0", "--workers", "2"};
    words.insert(words.end(), flags_.begin(), flags_.end());
    // Another test's connection may have the port for a while.
    await_that([&] {
        process.emplace(words);
        try {
            address = process->await_line("listening on ");
            return true;
        } catch (const std::runtime_error& error) {
            if (std::string_view(error.what()).find("already in use") == std::string_view::npos) {
                throw;
            }
            return false;
        }
    });
    http = process->await_line("http on ");
}

Outcome Deployed::stop(int signal) {
    process->signal(signal);
    return process->finish();
}

Result<Client> Deployed::join(SessionOptions options, const Credentials& credentials) const {
    options.world_id = "arena";
    options.reconnect_timeout = patience;
    return Client::join(address, std::move(options), {.credentials = credentials});
}

std::string Deployed::replayed_hash(const std::string& world_id) const {
    const ScratchFolder folder;
    const Result<std::string> bytes = backend().recording(world_id);
    if (!bytes.ok()) {
        return bytes.status().to_string();
    }
    const Outcome outcome = run_isostep({"replay", folder.write("recording", *bytes), "--json"});
    return outcome.status == 0 ? nlohmann::json::parse(outcome.out).at("hash").get<std::string>()
                               : outcome.out + outcome.err;
}

void await_that(const std::function<bool()>& holds) {
    for (const auto end = std::chrono::steady_clock::now() + patience; !holds();) {
        if (std::chrono::steady_clock::now() > end) {
            throw std::runtime_error("the condition never came to hold");
        }
        std::this_thread::sleep_for(std::chrono::milliseconds(10));
    }
}

}  // namespace isostep
