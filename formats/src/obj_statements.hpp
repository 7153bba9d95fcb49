// Cuts the text of an OBJ file into statements, and those into words.
#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

namespace isostep::formats {

struct ObjStatement {
    /// On which it starts, counted from 1.
    std::size_t line = 0;
    std::string_view keyword{};
    /// Those after the keyword, up to any comment.
    std::vector<std::string_view> words{};
    /// From the first of those words to the end of their line: a name may hold spaces
    /// and `#`.
    std::string_view rest{};
};

/// Passes over empty lines and comments, and joins a line that ends in `\` to the next.
class ObjStatements {
public:
    /// The text is borrowed. Of a statement's words, one more than `max_words` are kept.
    ObjStatements(std::string_view text, std::size_t max_words)
        : text_(text), max_words_(max_words) {}

    /// Null at the end. It is valid until the next call.
    const ObjStatement* next();

private:
    /// Returns whether the statement goes on in the next line.
    bool read_line();

    std::string_view text_;
    std::size_t max_words_;
    std::size_t line_ = 0;
    ObjStatement statement_;
};

}  // namespace isostep::formats
