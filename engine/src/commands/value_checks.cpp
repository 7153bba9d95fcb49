#include "commands/value_checks.hpp"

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

Status check_command(const Command& command, AssetCooker& cooker, AssetList& assets) {
    Status status = check_fields(command);
    if (!status.ok()) {
        return status;
    }
    if (const auto* body = std::get_if<BodyDef>(&command.action)) {
        status = check_body(*body, cooker, assets);
    } else if (const auto* change = std::get_if<ChangeBody>(&command.action)) {
        status = check_given_inertia(change->inertia);
    }
    return status.within(action_name(command));
}

}  // namespace

Status check_body(const BodyDef& body, AssetCooker& cooker, AssetList& assets) {
    for (std::size_t i = 0; i < body.shapes.size(); ++i) {
        if (const auto* hull = std::get_if<Hull>(&body.shapes[i].geometry)) {
            const auto asset = cooker.cook(*hull);
            if (!asset.ok()) {
                return asset.status().within("shapes", i);
            }
            assets.push_back(*asset);
        }
    }
    return first_failure({check_at_rest(body, body.linear_velocity, "linear_velocity"),
                          check_at_rest(body, body.angular_velocity, "angular_velocity"),
                          check_given_inertia(body.inertia)});
}

Status check_values(const std::vector<Command>& commands, AssetCooker& cooker, AssetList& assets) {
    Status status = check_size(commands.size(), up_to(limits::max_commands_per_batch), "elements");
    if (!status.ok()) {
        return status.within("commands");
    }
    return check_each(commands, "commands", [&](const Command& command) {
        return check_command(command, cooker, assets);
    });
}

const char* action_name(const Command& command) {
    return field_list<Command>.first.names[command.action.index() - 1];
}

Status check(const Batch& batch) {
    const FloatEnvironment environment;
    const Assets nothing_cooked;
    AssetCooker cooker(nothing_cooked);
    AssetList assets;
    return check_values(batch.commands, cooker, assets);
}

}  // namespace isostep
