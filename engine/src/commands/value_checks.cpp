#include "commands/value_checks.hpp"

#include <algorithm>

#include "commands/joint_checks.hpp"
#include "dynamics/bounds.hpp"
#include "dynamics/mass.hpp"
#include "state/field_check.hpp"
#include "tasks/float_environment.hpp"

namespace isostep {
namespace {

Status check_given_inertia(const std::optional<Inertia>& inertia) {
    return inertia ? check_inertia(*inertia).within("inertia") : Status{};
}

Status check_at_rest(const BodyDef& body, const Vec3& velocity, const char* name) {
    if (body.type != BodyType::static_body || length_squared(widened(velocity)) == 0) {
        return {};
    }
    return {Code::invalid_argument, name,
            "must be zero for a static body; a kinematic one can move"};
}

/// A level whose type was forgotten would otherwise fall for ever.
Status check_has_mass(const BodyDef& body, std::span<const Piece> pieces) {
    const auto any_solid = [&](bool surface) {
        return std::any_of(pieces.begin(), pieces.end(), [&](const Piece& piece) {
            return !body.shapes[piece.source].sensor &&
                   (piece.kind == ShapeKind::surface) == surface;
        });
    };
    if (body.type != BodyType::dynamic || body.mass || !any_solid(true) || any_solid(false)) {
        return {};
    }
    return {Code::invalid_argument, "type",
            "must be static or kinematic, since a mesh or a height field has no mass; or else give "
            "the body a mass or a convex shape"};
}

Status add_shapes(const BodyDef& body, Cooker& cooker, std::vector<Piece>& pieces) {
    const std::size_t start = pieces.size();
    return check_each(body.shapes, "shapes", [&](const ShapeDef& shape) {
        const std::size_t first = pieces.size();
        Status status = cooker.add_pieces(shape.geometry, shape.scale, pieces);
        for (std::size_t i = first; i < pieces.size(); ++i) {
            pieces[i].source = static_cast<std::uint32_t>(&shape - body.shapes.data());
        }
        if (status.ok() && pieces.size() - start > limits::max_shapes_per_body) {
            return Status{Code::invalid_argument, "",
                          "takes the body past its limit of " +
                              std::to_string(limits::max_shapes_per_body) +
                              " shapes, counting the children of compounds"};
        }
        return status.ok() ? check_shape_count(pieces.size()) : status;
    });
}

Status check_command(const Command& command, Cooker& cooker, CookedShapes& cooked) {
    Status status = check_fields(command);
    if (!status.ok()) {
        return status;
    }
    const Command::Action& action = command.action;
    if (const auto* body = std::get_if<BodyDef>(&action)) {
        status = check_body(*body, cooker, cooked);
    } else if (const auto* change = std::get_if<ChangeBody>(&action)) {
        status = check_given_inertia(change->inertia);
    } else if (const auto* joint = std::get_if<JointDef>(&action)) {
        status = check_joint(*joint);
    } else if (const auto* joint_change = std::get_if<ChangeJoint>(&action)) {
        status = check_joint_kind(joint_change->kind);
    } else if (const auto* settings = std::get_if<ChangeSettings>(&action)) {
        status = check_bounds(settings->bounds.value_or(Bounds{}));
    }
    return status.within(action_name(command));
}

}  // namespace

Status check_shape_count(std::size_t count) {
    if (count <= limits::max_shapes) {
        return {};
    }
    return {Code::resource_exhausted, "",
            "takes the world past its limit of " + std::to_string(limits::max_shapes) + " shapes"};
}

Status check_new_shape_count(std::size_t count) {
    if (count <= limits::max_shapes_per_batch) {
        return {};
    }
    return {Code::resource_exhausted, "",
            "takes the batch past its limit of " + std::to_string(limits::max_shapes_per_batch) +
                " new shapes"};
}

Status check_body(const BodyDef& body, Cooker& cooker, CookedShapes& cooked) {
    const std::size_t start = cooked.pieces.size();
    if (Status status = add_shapes(body, cooker, cooked.pieces); !status.ok()) {
        return status;
    }
    const auto pieces = std::span<const Piece>(cooked.pieces).subspan(start);
    cooked.counts.push_back(count_of(pieces));
    return first_failure({check_at_rest(body, body.linear_velocity, "linear_velocity"),
                          check_at_rest(body, body.angular_velocity, "angular_velocity"),
                          check_given_inertia(body.inertia), check_has_mass(body, pieces)});
}

Status check_joint(const JointDef& joint) {
    if (joint.body_a == joint.body_b && joint.body_a != 0) {
        return {Code::invalid_argument, "body_b",
                "must differ from body_a: body " + std::to_string(joint.body_a) +
                    " cannot be joined to itself"};
    }
    return check_joint_kind(joint.kind);
}

Status check_bounds(const Bounds& bounds) {
    const WorldBox box = box_of(bounds);
    if (overlaps(box, box)) {
        return {};
    }
    return {Code::invalid_argument, "bounds.lower", "must not be above upper on any axis"};
}

Status check_values(const std::vector<Command>& commands, Cooker& cooker, CookedShapes& cooked) {
    Status status = check_size(commands.size(), up_to(limits::max_commands_per_batch), "elements");
    if (!status.ok()) {
        return status.within("commands");
    }
    return check_each(commands, "commands", [&](const Command& command) {
        const Status each = check_command(command, cooker, cooked);
        return each.ok() ? check_new_shape_count(cooked.pieces.size()) : each;
    });
}

const char* action_name(const Command& command) {
    return field_list<Command>.first.names[command.action.index() - 1];
}

Result<AssetHandles> check(const Batch& batch, AssetStore& store) {
    const FloatEnvironment environment;
    Cooker cooker({.store = &store});
    CookedShapes cooked;
    Status status = check_values(batch.commands, cooker, cooked);
    return status.ok() ? Result<AssetHandles>(cooker.met()) : std::move(status);
}

}  // namespace isostep
