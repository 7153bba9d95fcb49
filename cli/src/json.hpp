// The engine's values as JSON, with no field left out.
#pragma once

#include <fmt/core.h>

#include <concepts>
#include <string>
#include <string_view>

#include "isostep/desync_report.hpp"
#include "isostep/events.hpp"

namespace isostep::cli {

// As a scene file spells them.
std::string_view name_of(BodyType type);
std::string_view name_of(EventKind kind);
inline std::string_view name_of(Cause cause) { return cause_name(cause); }

/// Short text that reads back to the same bits. JSON has no NaN or infinity, so those are null.
std::string to_json(double value);
std::string to_json(float value);
/// Text that is not UTF-8 is spelt out as `printable` does.
std::string to_json(std::string_view text);

template <std::integral T>
std::string to_json(T value) {
    return fmt::format("{}", value);
}

template <class T>
    requires std::is_enum_v<T>
std::string to_json(T value) {
    return to_json(name_of(value));
}

template <IsMessage T>
std::string to_json(const T& message);

template <class T>
std::string to_json(const std::optional<T>& value) {
    return value ? to_json(*value) : "null";
}

template <class T>
std::string to_json(const std::vector<T>& list) {
    std::string elements;
    for (const T& element : list) {
        elements += (elements.empty() ? "" : ", ") + to_json(element);
    }
    return "[" + elements + "]";
}

/// Without the braces, for an object that has more.
template <IsMessage T>
std::string json_members(const T& message) {
    std::string members;
    for_each_field<T>([&](const auto& each) {
        members += fmt::format(R"({}"{}": {})", members.empty() ? "" : ", ", each.name,
                               to_json(message.*each.member));
    });
    return members;
}

template <IsMessage T>
std::string to_json(const T& message) {
    return "{" + json_members(message) + "}";
}

/// Of its definition, only the ids and the kind's name.
std::string to_json(const JointState& state);

}  // namespace isostep::cli
