#include "boundary.hpp"

#include <new>

#include "isostep/build.hpp"
#include "isostep/hash.hpp"

namespace isostep::c {
namespace {

/// No release will come near this, so a larger size was never set.
constexpr std::uint32_t max_struct_bytes = 1024;

KeptText& last_error() {
    thread_local KeptText text;
    return text;
}

IsostepStatus note(Code code, std::string_view field, std::string_view message) {
    last_error().set({field, field.empty() ? "" : ": ", message});
    return static_cast<IsostepStatus>(code);
}

}  // namespace

void KeptText::set(std::initializer_list<std::string_view> parts) {
    std::size_t size = 0;
    for (const std::string_view part : parts) {
        size += part.copy(&text_[size], text_.size() - 1 - size);
    }
    // A text that is cut loses its last character, which may be incomplete.
    for (bool is_cut = size == text_.size() - 1; is_cut && size > 0;) {
        is_cut = (static_cast<unsigned char>(text_[--size]) & 0xC0U) == 0x80U;
    }
    text_[size] = '\0';
}

void refuse(Code code, std::string field, std::string message) {
    throw Refusal({code, std::move(field), std::move(message)});
}

void require(const Status& status) {
    if (!status.ok()) {
        throw Refusal(status);
    }
}

IsostepStatus note_failure() noexcept {
    try {
        throw;
    } catch (const Refusal& refusal) {
        return note(refusal.status.code, refusal.status.field, refusal.status.message);
    } catch (const std::bad_alloc&) {
        return note(Code::resource_exhausted, "", "there is not enough memory");
    } catch (const std::exception& error) {
        return note(Code::internal, "", error.what());
    } catch (...) {
        return note(Code::internal, "", "an exception of an unknown type was thrown");
    }
}

std::string_view given_bytes(const void* data, std::size_t size, const char* name) {
    const std::span<const char> bytes = given_list(static_cast<const char*>(data), size, name);
    return {bytes.data(), bytes.size()};
}

void check_struct(const void* bytes, std::size_t own_size, const char* name, bool is_input) {
    const std::uint32_t size = given(static_cast<const std::uint32_t*>(bytes), name);
    // Once a struct grows, this must take the size that it had in the first release.
    if (size < own_size || size > max_struct_bytes) {
        refuse(Code::invalid_argument, std::string(name) + ".struct_size",
               "must be the struct's sizeof, not " + std::to_string(size));
    }
    const std::string_view later = given_bytes(bytes, size, name).substr(own_size);
    if (is_input && later.find_first_not_of('\0') != std::string_view::npos) {
        refuse(Code::failed_precondition, name, "sets a member that this release does not have");
    }
}

void check_room(const void* list, std::size_t capacity, std::size_t* count, std::size_t needed) {
    given(count, "count") = needed;
    if (list == nullptr && capacity > 0) {
        refuse(Code::invalid_argument, "capacity", "must be 0 for a list that is NULL");
    }
    if (needed > capacity) {
        refuse(Code::out_of_range, "capacity", "must be at least " + std::to_string(needed));
    }
}

}  // namespace isostep::c

const char* isostep_last_error() { return isostep::c::last_error().c_str(); }

const char* isostep_release() {
    static const std::string release = isostep::this_build().release;
    return release.c_str();
}

uint32_t isostep_simulation_version() { return isostep::simulation_version; }
