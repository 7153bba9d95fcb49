// A value of a glTF file's JSON, which knows its place and refuses to be read as what it is not.
#pragma once

#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "isostep/fields.hpp"
#include "level/transform.hpp"

namespace isostep::formats::gltf {

/// It may be absent, and then so is all within it. Any function may throw a `Refusal`; one that
/// has no fallback does so for an absent value.
class Value {
public:
    Value() = default;
    /// The JSON is borrowed.
    Value(const nlohmann::json* json, std::string place);

    explicit operator bool() const { return json_ != nullptr; }
    /// This, unless it is absent.
    [[nodiscard]] Value or_else(const Value& other) const { return *this ? *this : other; }
    [[nodiscard]] const std::string& place() const { return place_; }
    [[noreturn]] void refuse(std::string message) const;

    Value operator[](const char* key) const;
    [[nodiscard]] Value extension(const char* name) const { return (*this)["extensions"][name]; }
    /// Of a list. An absent one is empty.
    [[nodiscard]] std::size_t size() const;
    [[nodiscard]] Value at(std::size_t index) const;
    [[nodiscard]] std::vector<Value> items() const;

    /// Of an object.
    [[nodiscard]] std::vector<std::string_view> keys() const;

    [[nodiscard]] bool flag() const;
    [[nodiscard]] std::string_view text(std::optional<std::string_view> fallback = {}) const;
    /// Its place among `names`.
    [[nodiscard]] std::size_t choice(std::initializer_list<std::string_view> names) const;
    [[nodiscard]] double number(std::optional<double> fallback = {},
                                const Allowed& allowed = plus_minus(1e30)) const;
    /// A whole number of 32 bits.
    [[nodiscard]] std::size_t count(std::optional<std::size_t> fallback = {}) const;
    [[nodiscard]] glm::dvec3 vector(const glm::dvec3& fallback = glm::dvec3(0),
                                    const Allowed& allowed = plus_minus(1e30)) const;
    [[nodiscard]] glm::dquat rotation() const;
    /// Refuses a list that is there with another size.
    void require_size(std::size_t size) const;

    /// This as an index into a list.
    [[nodiscard]] std::size_t index_in(const Value& list) const;
    [[nodiscard]] Value item_of(const Value& list) const { return list.at(index_in(list)); }
    /// Whether it is an index at all. OMI's extensions write -1 for none.
    [[nodiscard]] bool is_set() const { return number(-1) != -1; }

private:
    void require(bool holds, const char* wanted) const;

    const nlohmann::json* json_ = nullptr;
    std::string place_;
};

}  // namespace isostep::formats::gltf
