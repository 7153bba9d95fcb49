// What every call does at the boundary. Within it a failure is thrown, and `guarded` catches all.
#pragma once

#include <algorithm>
#include <array>
#include <cstring>
#include <functional>
#include <span>
#include <string>
#include <string_view>

#include "isostep.h"
#include "isostep/status.hpp"

namespace isostep::c {

struct Refusal : std::exception {
    explicit Refusal(Status failure) : status(std::move(failure)) {}

    Status status;
};

[[noreturn]] void refuse(Code code, std::string field, std::string message);
void require(const Status& status);

template <class T>
T require(Result<T> result) {
    require(result.status());
    return *std::move(result);
}

/// A text for a thread to keep. Setting it needs no memory, and its thread's end runs no code of a
/// library that may have been unloaded.
class KeptText {
public:
    /// Joins them, and cuts what does not fit.
    void set(std::initializer_list<std::string_view> parts);
    [[nodiscard]] const char* c_str() const { return text_.data(); }

private:
    std::array<char, 2048> text_{};
};

/// Notes the exception that is being handled as this thread's last error.
IsostepStatus note_failure() noexcept;

template <class Work>
IsostepStatus guarded(const Work& work) noexcept {
    try {
        work();
        return ISOSTEP_OK;
    } catch (...) {
        return note_failure();
    }
}

template <class T>
T& given(T* pointer, const char* name) {
    if (pointer == nullptr) {
        refuse(Code::invalid_argument, name, "must not be NULL");
    }
    return *pointer;
}

template <class T>
std::span<const T> given_list(const T* first, std::size_t count, const char* name) {
    return count == 0 ? std::span<const T>() : std::span(&given(first, name), count);
}

std::string_view given_bytes(const void* data, std::size_t size, const char* name);
inline std::string given_text(const char* text) { return text == nullptr ? "" : text; }

/// Refuses a size that no release has had, and members of a later release that are not 0.
void check_struct(const void* bytes, std::size_t own_size, const char* name, bool is_input);

/// A copy of a struct that may grow. Members that the caller's release lacks are 0.
template <class T>
T read_struct(const T* theirs, const char* name) {
    check_struct(theirs, sizeof(T), name, true);
    T own{};
    std::memcpy(&own, theirs, std::min<std::size_t>(theirs->struct_size, sizeof(T)));
    return own;
}

template <class T>
void write_struct(T* theirs, T own, const char* name) {
    check_struct(theirs, sizeof(T), name, false);
    own.struct_size = theirs->struct_size;
    std::memcpy(theirs, &own, std::min<std::size_t>(own.struct_size, sizeof(T)));
}

/// Sets `*count`, and refuses a list that is too short.
void check_room(const void* list, std::size_t capacity, std::size_t* count, std::size_t needed);

template <class T, class Items, class Convert = std::identity>
void write_list(T* list, std::size_t capacity, std::size_t* count, const Items& items,
                const Convert& convert = {}) {
    check_room(list, capacity, count, items.size());
    std::transform(items.begin(), items.end(), list, convert);
}

inline void write_bytes(void* buffer, std::size_t capacity, std::size_t* count,
                        std::string_view bytes) {
    write_list(static_cast<char*>(buffer), capacity, count, bytes);
}

}  // namespace isostep::c
