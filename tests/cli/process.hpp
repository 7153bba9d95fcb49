// Runs a real program for a test.
#pragma once

#include <sys/types.h>

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace isostep {

struct Outcome {
    /// 128 plus the signal's number if one ended it.
    int status = 0;
    std::string out;
    std::string err;
};

/// Every wait throws if the program says nothing for five minutes, so a hang is a failure.
class Process {
public:
    /// The first word is the program's path.
    explicit Process(std::vector<std::string> words);
    Process(const Process&) = delete;
    Process& operator=(const Process&) = delete;
    /// Kills the program if it still runs.
    ~Process();

    /// Waits for the next line of standard output that starts with `prefix`, and returns the rest
    /// of it. Throws if the program ends first.
    std::string await_line(std::string_view prefix);
    void signal(int number) const;
    [[nodiscard]] pid_t id() const { return id_; }
    /// Closes this end of the program's standard error.
    void close_err();
    /// Waits for the program to end. The outcome holds all that it wrote.
    Outcome finish();

private:
    /// Returns false once both streams have ended.
    bool read_more();

    pid_t id_ = 0;
    int out_ = -1;
    int err_ = -1;
    Outcome outcome_;
    std::size_t lines_end_ = 0;
};

/// Runs the isostep program to its end.
Outcome run_isostep(std::vector<std::string> arguments);

std::optional<std::string> find_on_path(const std::string& program);

/// `isostep serve` on a free port.
struct ServerProcess {
    Process process{{ISOSTEP_PROGRAM, "serve", "--listen", "127.0.0.1:0", "--workers", "2"}};
    std::string address = process.await_line("listening on ");
};

}  // namespace isostep
