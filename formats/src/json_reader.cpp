#include "json_reader.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <functional>
#include <nlohmann/json.hpp>
#include <set>
#include <sstream>
#include <utility>

#include "isostep/printable.hpp"
#include "message_builder.hpp"

namespace isostep::formats {
namespace {

namespace pb = google::protobuf;
using Json = nlohmann::json;
using Kind = JsonScalar::Kind;

/// The run of letters, digits and signs that holds the byte at `offset`.
std::string_view word_at(std::string_view text, std::size_t offset) {
    constexpr std::string_view separators = " \n[]{},:\"";
    const std::size_t end = std::min(text.find_first_of(separators, offset), text.size());
    const std::size_t start = text.substr(0, offset).find_last_of(separators) + 1;
    return text.substr(start, end - start);
}

/// The reason in one of the parser's messages, which run
/// "[id] parse error at ...: syntax error while parsing ... - REASON; last read: '...'; expected
/// X".
std::string reason_of(const Json::exception& error, const std::string& last_token) {
    std::string reason = error.what();
    const std::string echo = "; last read: '" + last_token + "'";
    if (const std::size_t at = reason.find(echo); at != std::string::npos) {
        reason.erase(at, echo.size());
    }
    const std::size_t dash = reason.find(" - ");
    return printable(dash == std::string::npos ? reason : reason.substr(dash + 3));
}

/// Of the last byte that the parser took: the end of a token or, for a number, the byte after.
std::size_t offset_in(const std::istringstream& stream) {
    const std::streamoff taken = stream.rdbuf()->pubseekoff(0, std::ios::cur, std::ios::in);
    return static_cast<std::size_t>(std::max<std::streamoff>(taken - 1, 0));
}

std::string syntax_error(std::string_view json, std::size_t offset, const Json::exception& error,
                         const std::string& last_token) {
    constexpr int number_overflow = 406;
    const std::string_view word = word_at(json, offset);
    if (error.id == number_overflow || names_non_finite(word)) {
        return "must be a finite number, not " + describe({.text = word});
    }
    const std::size_t line_start = json.substr(0, offset).rfind('\n') + 1;
    return fmt::format("is not valid JSON at column {}{}: {}", offset - line_start + 1,
                       word.empty() ? "" : ", near " + excerpt(word), reason_of(error, last_token));
}

/// Checks a text before a tree is made of it.
class Checker final : public nlohmann::json_sax<Json> {
public:
    Checker(const std::string& json, const FileLimits& limits)
        : json_(json), stream_(json), limits_(limits) {}

    std::optional<TextError> read() {
        Json::sax_parse(stream_, this);
        return error_;
    }

    bool null() override { return true; }
    bool boolean(bool /*value*/) override { return true; }
    bool string(std::string& /*value*/) override { return true; }
    bool binary(binary_t& /*value*/) override { return false; }
    bool number_unsigned(number_unsigned_t /*value*/) override { return true; }
    bool number_integer(number_integer_t /*value*/) override { return true; }
    bool number_float(number_float_t /*value*/, const std::string& /*text*/) override {
        return true;
    }
    bool start_object(std::size_t /*size*/) override { return open(); }
    bool start_array(std::size_t /*size*/) override { return open(); }
    bool end_object() override { return close(); }
    bool end_array() override { return close(); }

    bool key(std::string& name) override {
        return keys_.back().insert(name).second || fail(excerpt(name) + " is given twice");
    }

    bool parse_error(std::size_t /*position*/, const std::string& last_token,
                     const Json::exception& error) override {
        return fail(syntax_error(json_, offset_in(stream_), error, last_token));
    }

private:
    bool open() {
        keys_.emplace_back();
        if (keys_.size() > limits_.max_depth) {
            return fail(fmt::format("is nested deeper than max_depth, {}", limits_.max_depth));
        }
        return ++containers_ <= limits_.max_containers ||
               fail(fmt::format("makes more objects and lists than max_containers, {}",
                                limits_.max_containers));
    }

    bool close() {
        keys_.pop_back();
        return true;
    }

    bool fail(std::string message) {
        error_ = TextError{line_at(json_, offset_in(stream_)), "", std::move(message)};
        return false;
    }

    std::string_view json_;
    std::istringstream stream_;
    const FileLimits& limits_;
    /// Of each object and list that is open.
    std::vector<std::set<std::string>> keys_;
    std::size_t containers_ = 0;
    std::optional<TextError> error_;
};

/// Passes the parser's events to a builder, and stops at the first failure of either.
class Reader final : public nlohmann::json_sax<Json> {
public:
    /// Hears of each value before the builder moves past it.
    using Observer = std::function<void(const std::string& path, std::size_t offset)>;

    Reader(const std::string& json, const FileLimits& limits, pb::Message& message,
           Observer observer = {})
        : json_(json), stream_(json), builder_(message, limits), observer_(std::move(observer)) {}

    std::optional<TextError> read() {
        Json::sax_parse(stream_, this);
        return error_;
    }

    bool null() override { return accept(builder_.null()); }
    bool boolean(bool value) override { return scalar({Kind::boolean, value ? "true" : "false"}); }
    bool string(std::string& value) override { return scalar({Kind::string, value}); }
    bool binary(binary_t& /*value*/) override { return false; }

    bool number_unsigned(number_unsigned_t value) override {
        return scalar({Kind::number, std::to_string(value)});
    }
    // Only a number with a minus sign comes here, so this 0 was written as -0.
    bool number_integer(number_integer_t value) override {
        return scalar({Kind::number, value == 0 ? "-0" : std::to_string(value)});
    }
    // The parser's value and text both depend on the locale, so take the file's own text.
    bool number_float(number_float_t /*value*/, const std::string& /*text*/) override {
        return scalar({Kind::number, word_at(json_, offset())});
    }

    bool start_object(std::size_t /*size*/) override {
        observe();
        return accept(builder_.open_object());
    }
    bool start_array(std::size_t /*size*/) override {
        observe();
        return accept(builder_.open_list());
    }
    bool key(std::string& name) override { return accept(builder_.key(name)); }
    bool end_object() override { return accept(builder_.close()); }
    bool end_array() override { return accept(builder_.close()); }

    bool parse_error(std::size_t /*position*/, const std::string& last_token,
                     const Json::exception& error) override {
        return fail(syntax_error(json_, offset(), error, last_token));
    }

private:
    [[nodiscard]] std::size_t offset() const { return offset_in(stream_); }

    void observe() const {
        if (observer_) {
            observer_(builder_.path(), offset());
        }
    }

    bool scalar(const JsonScalar& value) {
        observe();
        return accept(builder_.scalar(value));
    }

    bool accept(const Status& status) { return status.ok() || fail(status.message); }

    bool fail(std::string message) {
        error_ = TextError{line_at(json_, offset()), builder_.path(), std::move(message)};
        return false;
    }

    std::string_view json_;
    std::istringstream stream_;
    MessageBuilder builder_;
    Observer observer_;
    std::optional<TextError> error_;
};

/// Whether the value at `outer` is the one at `inner`, or holds it.
bool encloses(std::string_view outer, std::string_view inner) {
    return inner.starts_with(outer) && (outer.empty() || inner.size() == outer.size() ||
                                        inner[outer.size()] == '.' || inner[outer.size()] == '[');
}

}  // namespace

std::optional<TextError> read_json(const std::string& json, const FileLimits& limits,
                                   pb::Message& message) {
    return Reader(json, limits, message).read();
}

std::optional<TextError> read_json(const std::string& json, const FileLimits& limits, Json& tree) {
    std::optional<TextError> error = Checker(json, limits).read();
    if (!error) {
        tree = Json::parse(json);
    }
    return error;
}

std::size_t find_line(const std::string& json, const FileLimits& limits, pb::Message& scratch,
                      std::string_view path) {
    // Values are met from the outside in, so the last that encloses the path is the nearest.
    std::size_t nearest = 0;
    Reader(json, limits, scratch, [&](const std::string& here, std::size_t offset) {
        nearest = encloses(here, path) ? offset : nearest;
    }).read();
    return line_at(json, nearest);
}

}  // namespace isostep::formats
