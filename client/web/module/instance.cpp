#include "instance.hpp"

#include <cstdlib>
#include <utility>

#include "isostep/steady_clock.hpp"

namespace isostep::web {

Instance& instance() {
    static Instance only;
    return only;
}

Execution Instance::execution() {
    return {.assets = &assets, .now_ns = steady_now_ns, .rules = linked_rules()};
}

Session& Instance::the_session() {
    if (!session) {
        std::abort();
    }
    return *session;
}

int reply(const Status& status) {
    instance().output = status.ok() ? "" : status.to_string();
    return static_cast<int>(status.code);
}

int reply(std::string bytes) {
    instance().output = std::move(bytes);
    return 0;
}

/// Makes room for the bytes that the next export is to read.
ISOSTEP_EXPORT char* input(std::size_t size) {
    instance().input.resize(size);
    return instance().input.data();
}

ISOSTEP_EXPORT const char* output() { return instance().output.data(); }
ISOSTEP_EXPORT std::size_t output_size() { return instance().output.size(); }

}  // namespace isostep::web
