#include "json.hpp"

#include <charconv>
#include <cmath>

#include "isostep/printable.hpp"

namespace isostep::cli {

std::string_view name_of(BodyType type) {
    switch (type) {
        case BodyType::static_body:
            return "static";
        case BodyType::kinematic:
            return "kinematic";
        case BodyType::dynamic:
            break;
    }
    return "dynamic";
}

std::string_view name_of(EventKind kind) {
    switch (kind) {
        case EventKind::wake:
            return "wake";
        case EventKind::contact_begin:
            return "contact_begin";
        case EventKind::hit:
            return "hit";
        case EventKind::contact_end:
            return "contact_end";
        case EventKind::sensor_enter:
            return "sensor_enter";
        case EventKind::sensor_exit:
            return "sensor_exit";
        case EventKind::joint_break:
            return "joint_break";
        case EventKind::out_of_bounds:
            return "out_of_bounds";
        case EventKind::sleep:
            break;
    }
    return "sleep";
}

std::string to_json(double value) {
    if (!std::isfinite(value)) {
        return "null";
    }
    // Many parsers read -0 as an integer, which has no sign.
    return value == 0 && std::signbit(value) ? "-0.0" : fmt::format("{}", value);
}

std::string to_json(float value) {
    // Most parsers read a double and narrow it. That rounds twice, and turns a rare float's
    // shortest text, 7.038531e-26 for one, into its neighbour.
    const std::string shortest = fmt::format("{}", value);
    double widened = 0;
    std::from_chars(shortest.data(), shortest.data() + shortest.size(), widened);
    return to_json(static_cast<float>(widened) == value ? widened : static_cast<double>(value));
}

std::string to_json(std::string_view text) {
    std::string out = "\"";
    for (const char letter :
         check_text(text, text.size()).ok() ? std::string(text) : printable(text)) {
        const auto byte = static_cast<unsigned char>(letter);
        if (byte < 0x20 || byte == 0x7F) {
            out += fmt::format("\\u{:04x}", byte);
        } else {
            out += letter == '"' || letter == '\\' ? "\\" : "";
            out += letter;
        }
    }
    return out + '"';
}

std::string to_json(const JointState& state) {
    const JointDef& joint = state.joint;
    return fmt::format(
        R"({{"id": {}, "kind": "{}", "body_a": {}, "body_b": {}, "offset": {}, "rotation": {}, )"
        R"("angle": {}, "force": {}, "torque": {}}})",
        joint.id, joint_kind_field(&JointDef::kind).names.at(joint.kind.index() - 1), joint.body_a,
        joint.body_b, to_json(state.offset), to_json(state.rotation), to_json(state.angle),
        to_json(state.force), to_json(state.torque));
}

}  // namespace isostep::cli
