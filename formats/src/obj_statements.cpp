#include "obj_statements.hpp"

#include <algorithm>
#include <array>

namespace isostep::formats {
namespace {

/// With what editors and joined files leave: a no-break space, a byte-order mark, DOS's end mark.
constexpr std::array<std::string_view, 7> spaces{" ", "\t", "\r", "\f", "\u00A0", "\uFEFF", "\x1A"};

/// The size of the space that `text` starts with, or 0.
std::size_t space_size(std::string_view text) {
    if (!text.empty() && text.front() > ' ' && text.front() <= '~') {
        return 0;
    }
    const auto* found =
        std::ranges::find_if(spaces, [&](std::string_view each) { return text.starts_with(each); });
    return found == spaces.end() ? 0 : found->size();
}

/// Takes the first word off the line. It is empty if there is none.
std::string_view take_word(std::string_view& line) {
    while (const std::size_t size = space_size(line)) {
        line.remove_prefix(size);
    }
    std::size_t size = 0;
    while (size < line.size() && space_size(line.substr(size)) == 0) {
        ++size;
    }
    const std::string_view word = line.substr(0, size);
    line.remove_prefix(size);
    return word;
}

}  // namespace

const ObjStatement* ObjStatements::next() {
    statement_.keyword = {};
    statement_.words.clear();
    statement_.rest = {};
    bool continued = false;
    while (!text_.empty() && (continued || statement_.keyword.empty())) {
        continued = read_line();
    }
    return statement_.keyword.empty() ? nullptr : &statement_;
}

bool ObjStatements::read_line() {
    std::string_view line = text_.substr(0, text_.find('\n'));
    text_.remove_prefix(std::min(line.size() + 1, text_.size()));
    ++line_;

    bool in_comment = false;
    bool continued = false;
    const char* rest_start = nullptr;
    for (std::string_view word = take_word(line); !word.empty(); word = take_word(line)) {
        // Only at the start of a word, or Windows' NaN, 1.#QNAN, would be read as 1.
        in_comment = in_comment || word.starts_with('#');
        std::string_view after = line;
        continued = !in_comment && word.ends_with('\\') && take_word(after).empty();
        word.remove_suffix(continued ? 1 : 0);
        if (word.empty() || (in_comment && statement_.keyword.empty())) {
            break;
        }
        if (statement_.keyword.empty()) {
            statement_.keyword = word;
            statement_.line = line_;
            continue;
        }
        rest_start = rest_start == nullptr ? &word.front() : rest_start;
        statement_.rest = {rest_start, &word.back() + 1};
        if (!in_comment && statement_.words.size() <= max_words_) {
            statement_.words.push_back(word);
        }
    }
    return continued;
}

}  // namespace isostep::formats
