#include "demo/screen.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <array>

#include "output.hpp"
#include "values.hpp"

namespace isostep::cli {

Screen::Screen()
    : live_(isatty(STDOUT_FILENO) == 1 && variable("TERM") != "dumb"),
      coloured_(live_ && variable("NO_COLOR").empty()) {}

void Screen::line(std::string_view text, Tone tone) const { write(paint(text, tone), true); }

void Screen::heading(std::span<const std::string_view> players) const {
    std::string text = fmt::format("tick {:16}", "server");
    for (const std::string_view name : players) {
        text += fmt::format(" {:16}", name);
    }
    line(text.substr(0, text.find_last_not_of(' ') + 1), Tone::strong);
}

void Screen::row(Tick tick, Hash server, std::span<const std::optional<Hash>> players,
                 bool stay) const {
    std::string text = fmt::format("{:4} {}", tick, to_hex(server));
    bool all_agree = true;
    for (const std::optional<Hash>& hash : players) {
        text += " " + (hash ? paint(to_hex(*hash), hash == server ? Tone::good : Tone::bad)
                            : paint("(reloading)     ", Tone::faint));
        all_agree = all_agree && hash.value_or(server) == server;
    }
    write(text + " " + (all_agree ? paint("match", Tone::faint) : paint("DESYNC", Tone::bad)),
          stay);
}

void Screen::verdict(bool passed, std::string_view claim) const {
    const std::string mark = passed ? paint("  ok", Tone::good) : paint("FAIL", Tone::bad);
    write(fmt::format("{} {}", mark, claim), true);
}

std::string Screen::paint(std::string_view text, Tone tone) const {
    // The terminal's codes for each tone, in order.
    constexpr std::array codes{"0", "1", "2", "32", "1;31", "33"};
    if (!coloured_) {
        return std::string(text);
    }
    return fmt::format("\x1b[{}m{}\x1b[0m", codes.at(static_cast<std::size_t>(tone)), text);
}

void Screen::write(const std::string& text, bool stay) const {
    constexpr std::string_view clear_line = "\x1b[K";
    if (live_ || stay) {
        fmt::print("{}{}{}", live_ ? clear_line : "", text, stay ? '\n' : '\r');
        flush_output();
    }
}

}  // namespace isostep::cli
