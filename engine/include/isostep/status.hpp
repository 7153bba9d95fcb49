// How a call reports failure. The engine throws nothing of its own.
#pragma once

#include <cassert>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

namespace isostep {

/// The kind of a failure. The numbers are those of the gRPC status codes of the same meaning.
enum class Code : std::uint8_t {
    ok = 0,
    invalid_argument = 3,
    not_found = 5,
    already_exists = 6,
    permission_denied = 7,
    resource_exhausted = 8,
    failed_precondition = 9,
    aborted = 10,
    out_of_range = 11,
    internal = 13,
    unavailable = 14,
    data_loss = 15,
    unauthenticated = 16,
};

/// Success, or a failure with the field at fault and the rule that it broke.
struct [[nodiscard]] Status {
    Code code = Code::ok;
    /// A path in the names of proto/, such as `bodies[1].shapes[0].sphere.radius`. May be empty.
    std::string field{};
    std::string message{};

    [[nodiscard]] bool ok() const { return code == Code::ok; }
    /// `field: message`, for people.
    [[nodiscard]] std::string to_string() const;
    /// The same failure, seen from the message that holds it: `parent.field`.
    [[nodiscard]] Status within(std::string_view parent) const;
    /// The same failure, seen from the message that holds it: `list[index].field`.
    [[nodiscard]] Status within(std::string_view list, std::size_t index) const;
};

/// Whether it is UTF-8, and no longer than that.
Status check_text(std::string_view text, std::size_t max_bytes);

/// A value, or the failure that prevented it.
template <class T>
class [[nodiscard]] Result {
public:
    Result(T value) : value_(std::move(value)) {}
    Result(Status failure) : status_(std::move(failure)) { assert(!status_.ok()); }

    [[nodiscard]] bool ok() const { return value_.has_value(); }
    [[nodiscard]] const Status& status() const { return status_; }

    // Asking a failure for its value throws std::bad_optional_access.
    // NOLINTBEGIN(bugprone-unchecked-optional-access)
    T& operator*() & { return value_.value(); }
    const T& operator*() const& { return value_.value(); }
    T&& operator*() && { return std::move(value_).value(); }
    T* operator->() { return &value_.value(); }
    const T* operator->() const { return &value_.value(); }
    // NOLINTEND(bugprone-unchecked-optional-access)

private:
    std::optional<T> value_;
    Status status_;
};

}  // namespace isostep
