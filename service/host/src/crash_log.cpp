#include "isostep/host/crash_log.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <charconv>
#include <csignal>
#include <fstream>
#include <utility>

namespace isostep::service {
namespace {

std::atomic<int> crash_file = -1;
thread_local WorldNumber suspect = no_world;

void note_crash(int number) {
    std::array<char, 24> line{};
    char* const end = std::to_chars(line.data(), line.data() + line.size() - 1, suspect).ptr;
    *end = '\n';
    if (suspect != no_world &&
        write(crash_file, line.data(), static_cast<std::size_t>(end + 1 - line.data())) > 0) {
        fsync(crash_file);
    }
    raise(number);
}

/// A handler needs a stack of its own, or rules that recurse for ever would go unnoted.
class SignalStack {
public:
    SignalStack() {
        const stack_t stack{.ss_sp = bytes_.data(), .ss_flags = 0, .ss_size = bytes_.size()};
        sigaltstack(&stack, &earlier_);
    }
    SignalStack(const SignalStack&) = delete;
    SignalStack& operator=(const SignalStack&) = delete;
    ~SignalStack() { sigaltstack(&earlier_, nullptr); }

private:
    std::vector<char> bytes_ = std::vector<char>(std::size_t{64} << 10U);
    stack_t earlier_{};
};

}  // namespace

std::map<WorldNumber, int> read_crashes(const std::filesystem::path& file) {
    std::map<WorldNumber, int> counts;
    std::ifstream lines(file);
    for (WorldNumber world = no_world; lines >> world;) {
        ++counts[world];
    }
    return counts;
}

void note_crashes_in(const std::filesystem::path& file) {
    if (const int earlier = crash_file.exchange(
            open(file.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600));
        earlier >= 0) {
        close(earlier);
    }
    struct sigaction action{};
    action.sa_handler = note_crash;
    action.sa_flags = static_cast<int>(SA_ONSTACK | SA_RESETHAND);
    for (const int number : {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT, SIGTRAP}) {
        sigaction(number, &action, nullptr);
    }
}

Suspect::Suspect(WorldNumber world) : earlier_(std::exchange(suspect, world)) {
    if (crash_file >= 0) {
        thread_local const SignalStack stack;
    }
}

Suspect::~Suspect() { suspect = earlier_; }

}  // namespace isostep::service
