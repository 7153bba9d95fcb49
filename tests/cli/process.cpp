#include "cli/process.hpp"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstdlib>
#include <sstream>
#include <stdexcept>
#include <system_error>
#include <utility>

namespace isostep {
namespace {

constexpr int patience_ms = 300'000;

std::array<int, 2> open_pipe() {
    std::array<int, 2> ends{};
    if (pipe2(ends.data(), O_CLOEXEC) != 0) {
        throw std::system_error(errno, std::generic_category(), "pipe");
    }
    return ends;
}

void read_some(int& stream, std::string& into) {
    std::array<char, 65'536> block{};
    const ssize_t size = read(stream, block.data(), block.size());
    if (size > 0) {
        into.append(block.data(), static_cast<std::size_t>(size));
    } else {
        close(std::exchange(stream, -1));
    }
}

}  // namespace

Process::Process(std::vector<std::string> words) {
    std::vector<char*> arguments;
    arguments.reserve(words.size() + 1);
    for (std::string& word : words) {
        arguments.push_back(word.data());
    }
    arguments.push_back(nullptr);

    const std::array out = open_pipe();
    const std::array err = open_pipe();
    out_ = out[0];
    err_ = err[0];
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, out[1], STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, err[1], STDERR_FILENO);
    const int error = posix_spawn(&id_, arguments[0], &actions, nullptr, arguments.data(), environ);
    posix_spawn_file_actions_destroy(&actions);
    close(out[1]);
    close(err[1]);
    if (error != 0) {
        throw std::system_error(error, std::generic_category(), words[0]);
    }
}

void Process::close_err() { close(std::exchange(err_, -1)); }

Process::~Process() {
    if (id_ != 0) {
        signal(SIGKILL);
        waitpid(id_, nullptr, 0);
    }
    for (const int stream : {out_, err_}) {
        if (stream >= 0) {
            close(stream);
        }
    }
}

std::string Process::await_line(std::string_view prefix) {
    while (true) {
        const std::size_t end = outcome_.out.find('\n', lines_end_);
        if (end != std::string::npos) {
            const std::size_t start = std::exchange(lines_end_, end + 1);
            if (const std::string line = outcome_.out.substr(start, end - start);
                line.starts_with(prefix)) {
                return line.substr(prefix.size());
            }
        } else if (!read_more()) {
            throw std::runtime_error("the program ended before \"" + std::string(prefix) + "\":\n" +
                                     outcome_.out + outcome_.err);
        }
    }
}

void Process::signal(int number) const {
    // To kill, 0 means the whole process group.
    if (id_ != 0) {
        kill(id_, number);
    }
}

Outcome Process::finish() {
    while (read_more()) {
    }
    if (int status = 0; id_ != 0 && waitpid(std::exchange(id_, 0), &status, 0) > 0) {
        outcome_.status = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
    }
    return outcome_;
}

bool Process::read_more() {
    if (out_ < 0 && err_ < 0) {
        return false;
    }
    std::array<pollfd, 2> streams{{{out_, POLLIN, 0}, {err_, POLLIN, 0}}};
    if (poll(streams.data(), streams.size(), patience_ms) == 0) {
        throw std::runtime_error("the program hangs after:\n" + outcome_.out + outcome_.err);
    }
    if (streams[0].revents != 0) {
        read_some(out_, outcome_.out);
    }
    if (streams[1].revents != 0) {
        read_some(err_, outcome_.err);
    }
    return true;
}

Outcome run_isostep(std::vector<std::string> arguments) {
    arguments.insert(arguments.begin(), ISOSTEP_PROGRAM);
    return Process(std::move(arguments)).finish();
}

std::optional<std::string> find_on_path(const std::string& program) {
    const char* path = std::getenv("PATH");  // NOLINT(concurrency-mt-unsafe): no test sets any.
    std::istringstream folders(path == nullptr ? "" : path);
    for (std::string candidate; std::getline(folders, candidate, ':');) {
        candidate += '/';
        candidate += program;
        if (access(candidate.c_str(), X_OK) == 0) {
            return candidate;
        }
    }
    return std::nullopt;
}

}  // namespace isostep
