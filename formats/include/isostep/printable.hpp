// Text from a file or a peer, made safe to show.
#pragma once

#include <string>
#include <string_view>

namespace isostep {

/// Spells out as `\xNN` each control character and each byte that is not UTF-8, so that the text
/// can neither start a new line nor command a terminal. Letters of every script stay as they are.
std::string printable(std::string_view text);

/// The start of the text, printable and in quotes.
std::string excerpt(std::string_view text);

}  // namespace isostep
