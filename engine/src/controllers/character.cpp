#include "controllers/character.hpp"

#include "controllers/footing.hpp"
#include "controllers/ground.hpp"
#include "dynamics/loads.hpp"
#include "dynamics/sleep.hpp"
#include "simulation.hpp"

namespace isostep {
namespace {

constexpr unsigned angular_lock_shift = 3;
constexpr unsigned all_axes = 7;

/// A gap or a bump below this is left to gravity and the solver.
constexpr double min_level_change_m = 0.002;
/// A command that adds this much upward speed lifts it off the ground.
constexpr double lift_off_m_s = 0.1;
/// So does a blow that adds this much, or dynamic ground that falls behind by it.
constexpr double thrown_m_s = 1;
/// Ground that is lighter than the character counts as changing its velocity no faster than this.
/// Else a pebble that spins under the foot would fling it.
constexpr double light_ground_m_s2 = 20;
/// For the speed of a jump, where nothing pulls down.
constexpr double usual_gravity_m_s2 = 9.81;

Vec3d at_most(const Vec3d& vector, double limit) {
    const double size = length(vector);
    return size > limit ? vector * (limit / size) : vector;
}

/// `vector`, without any part that points against `out`.
Vec3d not_against(const Vec3d& out, const Vec3d& vector) {
    const double along = dot(vector, out);
    return along < 0 ? vector - out * (along / length_squared(out)) : vector;
}

Vec3 as_velocity(const Vec3d& velocity) { return bounded(velocity, limits::max_velocity); }

void leave_ground(CharacterState& character) {
    character.grounded = false;
    character.ground_body_id = 0;
    character.ground_normal = {};
}

/// One tick of one character, whose body is awake.
class Walker {
public:
    Walker(Simulation& simulation, SeatState& seat, Slot body, Slot shape, const Vec3d& move)
        : state_(simulation.state),
          controller_(std::get<CharacterController>(seat.controller->kind)),
          character_(std::get<CharacterState>(seat.controller_state.kind)),
          body_(state_.bodies.awake_at(body)),
          tick_s_(state_.tick_seconds()),
          metre_(state_.metre()),
          gravity_(widened(state_.header.settings.gravity) * body_.gravity_scale),
          velocity_(widened(body_.linear_velocity)),
          wanted_(move * given_or(state_, controller_.speed, 5)),
          footing_(
              simulation, body, shape, controller_,
              (length(velocity_) + length(widened(character_.ground_velocity)) + length(wanted_)) *
                  tick_s_) {}

    void run(bool jumps, Stride& stride) {
        const bool stays = character_.grounded && !is_lifted();
        const double depth = touch_distance_m * metre_ +
                             (stays ? footing_.step_height() : max(-velocity_.y, 0.0) * tick_s_);
        const Footing::Below below = footing_.below(depth);
        if (below.ground && (stays ? keeps(*below.ground) : lands_on(*below.ground))) {
            stride.crowded = footing_.surroundings().has_dynamic_body_besides(below.ground->body);
            stride.changes_level = walk(*below.ground, stays, jumps);
        } else {
            leave_ground(character_);
            fly(stays || below.ground ? Vec3d{} : below.normal);
        }
        body_.linear_velocity = as_velocity(velocity_);
        character_.velocity = as_velocity(velocity_ - widened(character_.ground_velocity));
    }

private:
    [[nodiscard]] bool is_pulled_up() const {
        return gravity_.y + double{body_.force.y} * body_.inverse_mass > 0;
    }

    /// By a command since the last step.
    [[nodiscard]] bool is_lifted() const {
        const double left_at = double{character_.ground_velocity.y} + character_.velocity.y;
        return velocity_.y - left_at > lift_off_m_s * metre_ || is_pulled_up();
    }

    [[nodiscard]] bool is_loose(const CastTouch& ground) const {
        return is_dynamic(state_.bodies[ground.body]);
    }

    [[nodiscard]] bool keeps(const CastTouch& ground) const {
        if (!is_loose(ground) || state_.bodies[ground.body].id != character_.ground_body_id) {
            return true;
        }
        const Vec3d relative = velocity_ - ground_velocity(state_, ground);
        return relative.y - max(footing_.rise_on(ground, relative), 0.0) < thrown_m_s * metre_;
    }

    /// Firm ground is met in the tick that reaches it. Loose ground is left to the solver until it
    /// is touched, so that it takes the blow.
    [[nodiscard]] bool lands_on(const CastTouch& ground) const {
        const Vec3d relative = velocity_ - ground_velocity(state_, ground);
        const double slow = lift_off_m_s * metre_;
        const double fall = is_loose(ground) ? 0 : max(-relative.y, 0.0) * tick_s_;
        // A jump up stairs brushes their edges, and must go on.
        return !is_pulled_up() && ground.distance <= touch_distance_m * metre_ + fall &&
               dot(relative, ground.normal) <= slow &&
               (relative.y <= slow || footing_.is_on_face(ground));
    }

    /// `slope` is the normal of steep ground that it touches, or zero.
    void fly(const Vec3d& slope) {
        const Vec3d relative = velocity_ - widened(character_.ground_velocity);
        const double most = length_squared(wanted_) > 0
                                ? given_or(state_, controller_.air_acceleration, 10) * tick_s_
                                : 0;
        // Else the slope would turn its run into height, and steering would hold it up there.
        const Vec3d out = level_part(slope);
        const Vec3d level = not_against(out, level_part(relative)) +
                            not_against(out, at_most(wanted_ - level_part(relative), most));
        const Vec3d move = footing_.slide(
            level * tick_s_, [&](const Vec3d& /*move*/) { return relative.y * tick_s_; });
        velocity_ += move * (1 / tick_s_) - level_part(relative);
    }

    /// The level change of velocity that the feet make.
    [[nodiscard]] Vec3d stride_change(const CastTouch& ground, const Vec3d& relative) const {
        const double speed = length(wanted_);
        if (speed == 0) {
            return at_most(-level_part(relative),
                           given_or(state_, controller_.braking, 40) * tick_s_);
        }
        const double rise = footing_.rise_on(ground, wanted_);
        return at_most(wanted_ * (speed / sqrt(speed * speed + rise * rise)) - level_part(relative),
                       given_or(state_, controller_.acceleration, 50) * tick_s_);
    }

    /// Returns whether it changes its level.
    bool walk(const CastTouch& ground, bool stays, bool jumps) {
        const double mass_ratio = body_.mass * ground_mobility(state_, ground);
        Vec3d carried = ground_velocity(state_, ground);
        if (mass_ratio > 1) {
            const Vec3d before = widened(character_.ground_velocity);
            carried = before + at_most(carried - before, light_ground_m_s2 * metre_ * tick_s_);
        }
        const BodyId ground_id = state_.bodies[ground.body].id;
        // Firm ground takes its rider along, however sharply it starts or stops.
        const bool rides = stays && ground_id == character_.ground_body_id && !is_loose(ground);
        const Vec3d relative = velocity_ - (rides ? widened(character_.ground_velocity) : carried);
        character_.landing_speed = stays ? 0 : as_velocity({0, max(-relative.y, 0.0), 0}).y;
        character_.grounded = true;
        character_.ground_body_id = ground_id;
        character_.ground_normal = narrowed(ground.normal);
        character_.ground_velocity = narrowed(carried);

        // Loose ground recoils. It never does so faster than the character, or one step would shoot
        // a light plank away.
        const double share = 1 / max(mass_ratio, 1.0);
        const Vec3d change = stride_change(ground, relative) * (1 / (1 + mass_ratio * share));
        const Vec3d move =
            footing_.slide((level_part(relative) + change) * tick_s_,
                           [&](const Vec3d& level) { return footing_.rise_on(ground, level); });
        const double planar = footing_.rise_on(ground, move) / tick_s_;
        velocity_ = carried + move * (1 / tick_s_);

        Vec3d effort = change * (1 / tick_s_);
        bool changes_level = false;
        if (jumps) {
            const double speed = jump_speed();
            velocity_.y += max(planar, 0.0) + speed;
            effort.y = speed / tick_s_;
            character_.jump_spent = true;
            leave_ground(character_);
        } else if (const std::optional<double> climb = climb_speed(ground, move, planar)) {
            velocity_.y += *climb;
            changes_level = true;
        } else {
            // The solver stops a fall on loose ground.
            velocity_.y += is_loose(ground) && !stays ? min(relative.y, planar) : planar;
            const Vec3d hold = ground.normal * dot(gravity_, ground.normal) - gravity_;
            add_force(body_, bounded(hold * body_.mass, limits::max_load), std::nullopt, {});
            effort += hold;
        }
        push_ground(state_, ground, effort * (-share * body_.mass));
        return changes_level;
    }

    /// The upward speed that ends the move on other ground, or none if it stays on this plane.
    std::optional<double> climb_speed(const CastTouch& ground, const Vec3d& move, double planar) {
        const double least = min_level_change_m * metre_;
        const bool on_edge = !footing_.is_walkable(ground.normal);
        // Far below a step's worth, and far above the solver's rounding.
        if (length(move) < least / 1000) {
            return ground.distance > least && !is_loose(ground)
                       ? std::optional(-ground.distance / tick_s_)
                       : std::nullopt;
        }
        const Footing::Ahead ahead = footing_.ahead(ground, move);
        const double fall = -gravity_.y * tick_s_ * tick_s_;
        if (ahead.brink && (!ahead.rise || *ahead.rise < planar * tick_s_ - fall)) {
            leave_ground(character_);
            // A ramp launches it, but the edge of a stone does not.
            return planar > 0 && footing_.is_on_face(ground) ? planar : 0;
        }
        if (!ahead.rise) {
            return std::nullopt;
        }
        const double surplus = *ahead.rise - planar * tick_s_;
        const bool settles = is_loose(ground) && abs(surplus + ground.distance) < least &&
                             ground.distance < touch_distance_m * metre_;
        return on_edge || (abs(surplus) > least && !settles) ? std::optional(*ahead.rise / tick_s_)
                                                             : std::nullopt;
    }

    [[nodiscard]] double jump_speed() const {
        const double pull = gravity_.y < 0 ? -gravity_.y : usual_gravity_m_s2 * metre_;
        // Each sub-step slows a body before it moves it.
        return sqrt(2 * pull * given_or(state_, controller_.jump_height, 1)) +
               pull * tick_s_ / (2.0 * state_.header.settings.substeps);
    }

    State& state_;
    const CharacterController& controller_;
    CharacterState& character_;
    Body& body_;
    double tick_s_;
    double metre_;
    Vec3d gravity_;
    Vec3d velocity_;
    Vec3d wanted_;
    Footing footing_;
};

void settle(State& state, const Stride& stride) {
    auto& character =
        std::get<CharacterState>(state.seats[stride.seat_index].controller_state.kind);
    if (!state.bodies.is_awake(stride.body)) {
        character.velocity = character.ground_velocity = {};
        return;
    }
    Body& body = state.bodies.awake_at(stride.body);
    const Vec3d carried = widened(character.ground_velocity);
    const Vec3d planned = widened(character.velocity);
    Vec3d relative = widened(body.linear_velocity) - carried;
    // An edge may turn its velocity upward, but only a blow makes it faster too.
    const double thrown = thrown_m_s * state.metre();
    if (relative.y - planned.y > thrown &&
        length_squared(relative) > length_squared(planned) + thrown * thrown) {
        leave_ground(character);
    } else if (stride.changes_level && character.grounded) {
        relative = level_part(stride.crowded ? relative : planned);
        body.linear_velocity = as_velocity(carried + relative);
    }
    character.velocity = as_velocity(relative);
}

}  // namespace

void drive_character(Simulation& simulation, SeatState& seat, Slot body, const Vec3d& move) {
    State& state = simulation.state;
    const auto& controller = std::get<CharacterController>(seat.controller->kind);
    auto& character = std::get<CharacterState>(seat.controller_state.kind);
    const bool pressed = (seat.input.buttons & controller.jump_buttons) != 0;
    character.jump_spent = character.jump_spent && pressed;
    character.landing_speed = 0;
    const bool jumps = pressed && !character.jump_spent;
    if (jumps || length_squared(move) > 0) {
        wake(simulation, body);
    }
    const Slot shape = first_solid_shape(state, body);
    if (!state.bodies.is_awake(body) || shape == none) {
        return;
    }
    Body& awake = state.bodies.awake_at(body);
    character.added_locks |= ~(unsigned{awake.locks} >> angular_lock_shift) & all_axes;
    awake.locks |= all_axes << angular_lock_shift;
    awake.angular_velocity = {};

    const auto seat_index = static_cast<std::uint32_t>(&seat - state.seats.data());
    Walker(simulation, seat, body, shape, move)
        .run(jumps, simulation.controllers.strides.emplace_back(Stride{seat_index, body}));
}

void settle_characters(Simulation& simulation) {
    for (const Stride& stride : simulation.controllers.strides) {
        settle(simulation.state, stride);
    }
}

void set_sliding(State& state, Slot body, bool slides) {
    for (Slot slot = state.bodies[body].first_shape; slot != none; slot = state.shapes[slot].next) {
        if (state.shapes[slot].slides != slides) {
            state.shapes.edit(slot, [&](Shape& shape) { shape.slides = slides; });
        }
    }
}

void unlock_rotation(State& state, Slot body, const CharacterState& character) {
    state.bodies.edit(body, [&](Body& freed) {
        freed.locks &= static_cast<std::uint8_t>(~(character.added_locks << angular_lock_shift));
    });
}

}  // namespace isostep
