#include "level/gltf/value.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <nlohmann/json.hpp>
#include <utility>

#include "isostep/printable.hpp"
#include "level/refusal.hpp"

namespace isostep::formats::gltf {
namespace {

std::string describe(const nlohmann::json& json) {
    if (json.is_structured()) {
        return json.is_array() ? "a list" : "an object";
    }
    return json.is_string() ? excerpt(json.get<std::string>()) : json.dump();
}

}  // namespace

Value::Value(const nlohmann::json* json, std::string place)
    : json_(json != nullptr && !json->is_null() ? json : nullptr), place_(std::move(place)) {}

void Value::refuse(std::string message) const { throw Refusal{place_, std::move(message)}; }

void Value::require(bool holds, const char* wanted) const {
    if (json_ == nullptr) {
        refuse("is required");
    }
    if (!holds) {
        refuse(fmt::format("must be {}, not {}", wanted, describe(*json_)));
    }
}

Value Value::operator[](const char* key) const {
    const nlohmann::json* member = nullptr;
    if (json_ != nullptr) {
        require(json_->is_object(), "an object");
        const auto found = json_->find(key);
        member = found == json_->end() ? nullptr : &*found;
    }
    return {member, place_.empty() ? key : place_ + "." + key};
}

std::size_t Value::size() const {
    if (json_ == nullptr) {
        return 0;
    }
    require(json_->is_array(), "a list");
    return json_->size();
}

Value Value::at(std::size_t index) const {
    return {index < size() ? &(*json_)[index] : nullptr, fmt::format("{}[{}]", place_, index)};
}

std::vector<Value> Value::items() const {
    std::vector<Value> all;
    all.reserve(size());
    for (std::size_t index = 0; index < size(); ++index) {
        all.push_back(at(index));
    }
    return all;
}

std::vector<std::string_view> Value::keys() const {
    std::vector<std::string_view> all;
    if (json_ != nullptr) {
        require(json_->is_object(), "an object");
        for (const auto& [key, value] : json_->get_ref<const nlohmann::json::object_t&>()) {
            all.push_back(key);
        }
    }
    return all;
}

bool Value::flag() const {
    if (json_ == nullptr) {
        return false;
    }
    require(json_->is_boolean(), "true or false");
    return json_->get<bool>();
}

std::string_view Value::text(std::optional<std::string_view> fallback) const {
    if (json_ == nullptr && fallback) {
        return *fallback;
    }
    require(json_ != nullptr && json_->is_string(), "text");
    return json_->get_ref<const std::string&>();
}

std::size_t Value::choice(std::initializer_list<std::string_view> names) const {
    const auto* const found = std::ranges::find(names, text());
    require(found != names.end(), fmt::format("one of {}", fmt::join(names, ", ")).c_str());
    return static_cast<std::size_t>(found - names.begin());
}

double Value::number(std::optional<double> fallback, const Allowed& allowed) const {
    if (json_ == nullptr && fallback) {
        return *fallback;
    }
    require(json_ != nullptr && json_->is_number(), "a number");
    const auto value = json_->get<double>();
    if (value < allowed.min || value > allowed.max) {
        refuse(fmt::format("must be from {} to {}, not {}", allowed.min, allowed.max, value));
    }
    return value;
}

// Godot writes some whole numbers as 1.0.
std::size_t Value::count(std::optional<std::size_t> fallback) const {
    if (json_ == nullptr && fallback) {
        return *fallback;
    }
    const double value = number({}, between(0, std::numeric_limits<std::uint32_t>::max()));
    require(value == std::floor(value), "a whole number");
    return static_cast<std::size_t>(value);
}

void Value::require_size(std::size_t size) const {
    if (json_ != nullptr && this->size() != size) {
        refuse(fmt::format("must have {} numbers, not {}", size, this->size()));
    }
}

glm::dvec3 Value::vector(const glm::dvec3& fallback, const Allowed& allowed) const {
    require_size(3);
    return json_ == nullptr ? fallback
                            : glm::dvec3{at(0).number({}, allowed), at(1).number({}, allowed),
                                         at(2).number({}, allowed)};
}

glm::dquat Value::rotation() const {
    require_size(4);
    if (json_ == nullptr) {
        return {1, 0, 0, 0};
    }
    const glm::dquat given{at(3).number(), at(0).number(), at(1).number(), at(2).number()};
    if (glm::length(given) == 0) {
        refuse("must not be all zero");
    }
    return glm::normalize(given);
}

std::size_t Value::index_in(const Value& list) const {
    const std::size_t index = count();
    if (index >= list.size()) {
        refuse(fmt::format("is {}, but {} has only {}", index, list.place(), list.size()));
    }
    return index;
}

}  // namespace isostep::formats::gltf
