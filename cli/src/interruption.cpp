#include "interruption.hpp"

#include <atomic>
#include <csignal>

namespace isostep::cli {
namespace {

std::atomic<bool> caught = false;  // NOLINT(*-avoid-non-const-global-variables)

}  // namespace

void catch_interruption() {
    for (const int signal : {SIGINT, SIGTERM}) {
        std::signal(signal, [](int number) {
            caught = true;
            std::signal(number, SIG_DFL);
        });
    }
}

bool interrupted() { return caught; }

}  // namespace isostep::cli
