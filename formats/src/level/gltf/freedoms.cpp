#include "level/gltf/freedoms.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <set>

namespace isostep::formats::gltf {
namespace {

constexpr Allowed any_number = {};
constexpr Allowed amount = {.min = 0};

std::size_t axis_of(const Value& axis) {
    return static_cast<std::size_t>(axis.number({}, between(0, 2)));
}

float strength(double value) { return narrowed(std::min(value, 0.999 * limits::max_load)); }

std::vector<Value> few(const Value& list) {
    constexpr std::size_t most = 64;
    if (list.size() > most) {
        list.refuse("must have at most " + std::to_string(most) + " entries");
    }
    return list.items();
}

enum class Hold : std::uint8_t { none, spring, hard };

struct LimitReader {
    LevelBuilder& builder;
    Freedoms& freedoms;
    const Value& json;
    Dialect dialect;

    void read(bool is_angular) const {
        std::set<std::size_t> axes;
        for (const Value& axis : few(json[is_angular ? "angularAxes" : "linearAxes"])) {
            axes.insert(axis_of(axis));
        }
        const std::optional<Limit> range =
            axes.empty() ? std::nullopt : range_of(is_angular, axes.size());
        if (!range) {
            return;
        }
        Limit limit = *range;
        const bool is_wide_round = is_round(axes.size()) && limit.upper > 0;
        const Hold hold = hold_of(is_wide_round || limit.lower != limit.upper);
        if (hold == Hold::none || (is_wide_round && take_round(limit, axes, is_angular))) {
            return;
        }
        for (const std::size_t index : axes) {
            JointAxis& axis = (is_angular ? freedoms.angular : freedoms.linear).at(index);
            if (hold == Hold::spring) {
                const double units = is_angular ? builder.unit() * builder.unit() : 1;
                axis.spring = {.target = limit.lower,
                               .stiffness = strength(json["stiffness"].number() * units),
                               .damping = strength(json["damping"].number(0) * units)};
                continue;
            }
            const Limit earlier = axis.limit.value_or(limit);
            const float lower = std::max(earlier.lower, limit.lower);
            axis.limit = {lower, std::max(lower, std::min(earlier.upper, limit.upper))};
        }
    }

    /// On several axes it bounds a distance or a cone. But Godot gives those that agree one limit.
    [[nodiscard]] bool is_round(std::size_t axes) const {
        return axes > 1 && (dialect == Dialect::khr || json["min"].number(0, any_number) >= 0);
    }

    /// Nothing if it stops no motion.
    [[nodiscard]] std::optional<Limit> range_of(bool is_angular, std::size_t axes) const {
        const double far = is_angular ? std::numbers::pi : limits::max_size_m;
        const auto bound = [&](const char* key, double absent) {
            const double given =
                json[key].number(0, any_number) * (is_angular ? 1 : builder.unit());
            return json[key] ? std::clamp(given, -limits::max_size_m, limits::max_size_m) : absent;
        };
        const double lower = is_round(axes) ? std::max(bound("min", 0), 0.0) : bound("min", -far);
        const double upper = bound("max", far);
        if (lower > upper) {
            builder.warn("a limit whose min is above its max is left out", json.place());
            return std::nullopt;
        }
        if (upper - lower >= (is_round(axes) ? far : 2 * far)) {
            if (is_angular && upper - lower > 2.001 * far) {
                builder.mention("a limit that allows more than a whole turn is left out",
                                json.place());
            }
            return std::nullopt;
        }
        if (is_angular && !is_round(axes) && !(json["min"] && json["max"])) {
            builder.warn("an angle that is limited on one side stops at half a turn on the other",
                         json.place());
        }
        return Limit{narrowed(lower), narrowed(upper)};
    }

    /// What Godot calls stiffness is no spring's.
    [[nodiscard]] Hold hold_of(bool has_range) const {
        const Allowed allowed = dialect == Dialect::khr ? amount : any_number;
        const float stiffness = strength(json["stiffness"].number(0, allowed));
        const float damping = strength(json["damping"].number(0, allowed));
        if (!json["stiffness"]) {
            return Hold::hard;
        }
        if (dialect == Dialect::omi) {
            builder.mention("a limit's stiffness and damping are left out, so it is hard",
                            json.place());
            return Hold::hard;
        }
        if (stiffness == 0 && (has_range || damping == 0)) {
            builder.warn("a limit with a stiffness of 0 is left out", json.place());
            return Hold::none;
        }
        if (has_range) {
            builder.warn("a soft limit with a range is made hard", json.place());
        }
        return has_range ? Hold::hard : Hold::spring;
    }

    /// Returns false if it has made `limit` one for each axis instead.
    [[nodiscard]] bool take_round(Limit& limit, const std::set<std::size_t>& axes,
                                  bool is_angular) const {
        if (!is_angular && axes.size() == 3 && !freedoms.distance) {
            freedoms.distance = limit;
            return true;
        }
        if (is_angular && axes.size() == 2 && limit.lower == 0 && !freedoms.cone) {
            freedoms.cone = {3 - *axes.begin() - *axes.rbegin(), limit.upper};
            return true;
        }
        builder.warn("a round limit becomes the square one around it", json.place());
        limit.lower = -limit.upper;
        return false;
    }
};

/// Its force is k (target - position) + c (target - velocity). That is a damped spring, and a
/// steady push of c times the target velocity, which a motor gives.
void add_drive(LevelBuilder& builder, const Value& json, bool is_angular, double mass,
               JointAxis& axis) {
    const double unit = is_angular ? 1 : builder.unit();
    const double force_unit = builder.unit() * (is_angular ? builder.unit() : 1);
    const double stiffness = json["stiffness"].number(0, amount) * mass;
    const double damping = json["damping"].number(0, amount) * mass;
    const double speed = json["velocityTarget"].number(0, allowed::velocity) * unit;
    // Godot writes a negative one for no bound.
    const double given_force = json["maxForce"].number(-1, any_number) * force_unit;
    const double max_force = given_force < 0 ? limits::max_load : given_force;
    const double push = std::min(damping * std::abs(speed), max_force);
    if (push > 0) {
        axis.motor = {narrowed(speed), strength(push)};
    }
    if (push == max_force || (strength(stiffness) == 0 && strength(damping) == 0)) {
        return;
    }
    if (axis.spring) {
        builder.warn("a drive replaces an earlier drive or soft limit on its axis", json.place());
    }
    const double target = json["positionTarget"].number(0) * unit;
    axis.spring = {
        .target = narrowed(is_angular ? std::remainder(target, 2 * std::numbers::pi) : target),
        .stiffness = strength(stiffness),
        .damping = strength(damping),
        .max_force = given_force < 0 ? std::nullopt : std::optional(strength(max_force - push))};
}

}  // namespace

Freedoms::Freedoms(LevelBuilder& builder, const Value& description, Dialect dialect) {
    for (const Value& limit : few(description["limits"])) {
        warn_of_other_keys(builder, limit,
                           {"linearAxes", "angularAxes", "min", "max", "stiffness", "damping"});
        const LimitReader reader{builder, *this, limit, dialect};
        reader.read(false);
        reader.read(true);
    }
}

void Freedoms::add_drives(LevelBuilder& builder, const Value& description,
                          const EffectiveMass& mass) {
    for (const Value& drive : few(description["drives"])) {
        warn_of_other_keys(builder, drive,
                           {"type", "mode", "axis", "maxForce", "positionTarget", "velocityTarget",
                            "stiffness", "damping"});
        const bool is_angular = drive["type"].choice({"linear", "angular"}) == 1;
        const std::size_t axis = axis_of(drive["axis"]);
        const bool is_force =
            !drive["mode"] || drive["mode"].choice({"force", "acceleration"}) == 0;
        const double units = is_angular ? builder.unit() * builder.unit() : 1;
        add_drive(builder, drive, is_angular, is_force ? units : mass(is_angular, axis),
                  (is_angular ? angular : linear).at(axis));
    }
}

void Freedoms::mirror() {
    for (JointAxis* const axis : {linear.data(), &angular[1], &angular[2]}) {
        if (axis->limit) {
            axis->limit = {narrowed(-axis->limit->upper), narrowed(-axis->limit->lower)};
        }
        if (axis->spring) {
            axis->spring->target = narrowed(-axis->spring->target);
        }
        if (axis->motor) {
            axis->motor->speed = -axis->motor->speed;
        }
    }
}

bool Freedoms::holds_point() const {
    return std::ranges::all_of(
        linear, [](const JointAxis& axis) { return is_locked(axis) && axis.limit->lower == 0; });
}

}  // namespace isostep::formats::gltf
