// What the demo looks like. A terminal gets colour and a row that changes with every tick; a pipe
// gets the lines that stay, as plain text.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "isostep/frame.hpp"
#include "isostep/hash.hpp"

namespace isostep::cli {

class Screen {
public:
    enum class Tone : std::uint8_t { plain, strong, faint, good, bad, notable };

    Screen();

    void line(std::string_view text = "", Tone tone = Tone::plain) const;
    void heading(std::span<const std::string_view> players) const;
    /// One tick's hashes, of which a player that skipped it has none. Unless it is to `stay`,
    /// whatever comes next overwrites it.
    void row(Tick tick, Hash server, std::span<const std::optional<Hash>> players, bool stay) const;
    void verdict(bool passed, std::string_view claim) const;

private:
    [[nodiscard]] std::string paint(std::string_view text, Tone tone) const;
    void write(const std::string& text, bool stay) const;

    bool live_ = false;
    bool coloured_ = false;
};

}  // namespace isostep::cli
