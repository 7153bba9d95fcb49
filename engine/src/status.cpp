#include "isostep/status.hpp"

namespace isostep {

std::string Status::to_string() const {
    if (ok()) {
        return "ok";
    }
    return field.empty() ? message : field + ": " + message;
}

Status Status::within(const std::string& parent) const {
    if (ok()) {
        return {};
    }
    const bool needs_dot = !parent.empty() && !field.empty() && field.front() != '[';
    return {code, parent + (needs_dot ? "." : "") + field, message};
}

Status Status::within(const std::string& list, std::size_t index) const {
    return ok() ? Status{} : within(list + "[" + std::to_string(index) + "]");
}

}  // namespace isostep
