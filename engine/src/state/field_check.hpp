// Checks any message against the bounds in its field list. Floats must be finite, rotations must
// not be zero, text must be UTF-8, and a required oneof must be set.
#pragma once

#include <string>
#include <string_view>

#include "isostep/status.hpp"
#include "isostep/vectors.hpp"

namespace isostep {

Status number_not_allowed(double value, const Allowed& allowed);
Status check_size(std::size_t size, const Allowed& allowed, const char* unit);
Status check_string(std::string_view text, const Allowed& allowed);
Status check_rotation(const Quat& rotation);

/// Success if none failed.
Status first_failure(std::initializer_list<Status> statuses);

/// Scales a rotation that has passed its check to unit length.
Quat unit_rotation(const Quat& rotation);

/// The first failure of `check(element)` in a list.
template <class T, class Check>
Status check_each(const T& list, const char* name, const Check& check) {
    for (std::size_t i = 0; i < list.size(); ++i) {
        if (const Status status = check(list[i]); !status.ok()) {
            return status.within(name, i);
        }
    }
    return {};
}

template <IsNumber T>
bool within(T value, const Allowed& allowed) {
    if constexpr (std::is_same_v<T, float>) {
        // A limit holds for the float that is nearest to it, as that is what its text reads as.
        constexpr double largest = std::numeric_limits<float>::max();
        return value >= static_cast<float>(allowed.min < -largest ? -largest : allowed.min) &&
               value <= static_cast<float>(allowed.max > largest ? largest : allowed.max);
    } else {
        return static_cast<double>(value) >= allowed.min &&
               static_cast<double>(value) <= allowed.max;
    }
}

template <class T>
Status check_fields(const T& value, const Allowed& allowed = {});

template <class Owner, class T>
Status check_field(const Field<Owner, T>& each, const T& value, const Allowed& inherited) {
    Allowed allowed = each.allowed;
    allowed.min = inherited.min > allowed.min ? inherited.min : allowed.min;
    allowed.max = inherited.max < allowed.max ? inherited.max : allowed.max;
    const Status status = check_fields(value, allowed);
    return status.ok() ? Status{} : status.within(each.name);
}

template <class Owner, class T, std::size_t Count>
Status check_field(const OneOf<Owner, T, Count>& each, const T& value,
                   const Allowed& /*inherited*/) {
    if (value.index() == 0 && !each.required) {
        return {};
    }
    if (value.index() == 0) {
        std::string message = "must have one of";
        for (std::size_t i = 0; i < Count; ++i) {
            message += (i == 0 ? " " : ", ") + std::string(each.names[i]);
        }
        return {Code::invalid_argument, "", message};
    }
    const Status status =
        std::visit([](const auto& chosen) { return check_fields(chosen); }, value);
    return status.ok() ? Status{} : status.within(each.names[value.index() - 1]);
}

/// The bounds hold for every number within `value`.
template <class T>
Status check_fields(const T& value, const Allowed& allowed) {
    Status status;
    if constexpr (IsNumber<T>) {
        if (!within(value, allowed)) {
            return number_not_allowed(static_cast<double>(value), allowed);
        }
    } else if constexpr (std::is_same_v<T, std::string>) {
        return check_string(value, allowed);
    } else if constexpr (IsOptional<T>) {
        if (value) {
            return check_fields(*value, allowed);
        }
    } else if constexpr (IsList<T> || IsArray<T>) {
        status = check_size(value.size(), allowed, "elements");
        if (status.ok()) {
            return check_each(value, "",
                              [&](const auto& each) { return check_fields(each, allowed); });
        }
    } else if constexpr (IsMessage<T>) {
        for_each_field<T>([&](const auto& each) {
            if (status.ok()) {
                status = check_field(each, value.*each.member, allowed);
            }
        });
        if constexpr (std::is_same_v<T, Quat>) {
            return status.ok() ? check_rotation(value) : status;
        }
    }
    return status;
}

}  // namespace isostep
