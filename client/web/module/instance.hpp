// One instance of the module holds one session or one world, and the browser frees it whole.
//
// Bytes go in through `input` and come out through `output`. An export that can fail returns a gRPC
// status code, and leaves the reason in the output. src/module.ts is the other side.
#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>

#include "isostep/linked_rules.hpp"
#include "isostep/session.hpp"

#define ISOSTEP_EXPORT extern "C" [[gnu::used]]

namespace isostep::web {

struct Instance {
    std::string input;
    std::string output;
    AssetStore assets;
    std::optional<Session> session;
    /// Used if there is no session.
    World world;
    Script script;
    std::map<std::uint32_t, Save> saves;

    /// These three are of the session if there is one.
    [[nodiscard]] const World& shown_world() const {
        return session ? session->predicted_world() : world;
    }
    [[nodiscard]] Tick tick() const { return session ? session->tick() : world.tick(); }
    [[nodiscard]] Hash hash() const { return session ? session->hash() : world.hash(); }

    [[nodiscard]] Execution execution();
    /// It aborts the call if there is none.
    Session& the_session();
};

Instance& instance();

int reply(const Status& status);
int reply(std::string bytes);

template <class T>
int reply_numbers(const std::vector<T>& numbers) {
    return reply(
        std::string(reinterpret_cast<const char*>(numbers.data()), numbers.size() * sizeof(T)));
}

}  // namespace isostep::web
