#include "isostep/status.hpp"

namespace isostep {

std::string Status::to_string() const {
    if (ok()) {
        return "ok";
    }
    return field.empty() ? message : field + ": " + message;
}

Status Status::within(std::string_view parent) const {
    if (ok()) {
        return {};
    }
    const bool needs_dot = !parent.empty() && !field.empty() && field.front() != '[';
    return {code, std::string(parent) + (needs_dot ? "." : "") + field, message};
}

Status Status::within(std::string_view list, std::size_t index) const {
    return ok() ? Status{} : within(std::string(list) + "[" + std::to_string(index) + "]");
}

}  // namespace isostep
