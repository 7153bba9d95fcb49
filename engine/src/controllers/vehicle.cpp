#include "controllers/vehicle.hpp"

#include <algorithm>

#include "collision/contact_points.hpp"
#include "controllers/ground.hpp"
#include "controllers/tyres.hpp"
#include "controllers/wheels.hpp"
#include "dynamics/loads.hpp"
#include "dynamics/sleep.hpp"
#include "math/trigonometry.hpp"
#include "simulation.hpp"

namespace isostep {
namespace {

/// Below this speed an idle vehicle brakes, and a braking one drives off the other way.
constexpr double standstill_m_s = 0.5;
/// A tyre's side force over its load, for each radian between its heading and its path.
constexpr double cornering_stiffness = 15;
/// A wheel does not stand on what is more steeply tilted against its ray.
constexpr double min_ground_cosine = 0.2;
/// A wheel that is past its stop comes back by this share in a tick, and at most at this speed.
constexpr double stop_return_share = 0.2;
constexpr double max_stop_return_m_s = 1;
/// Ground that has moved by this much under a wheel wakes the vehicle.
constexpr double wake_distance_m = 0.005;

float within(double value, double limit) { return bounded({value, 0, 0}, limit).x; }

/// What the pedals ask for.
struct Pedals {
    /// Negative in reverse, and 0 unless it drives.
    double target_speed = 0;
    /// Accelerations of the whole vehicle.
    double drive = 0;
    double brake = 0;
    bool handbrake = false;
};

/// One tick of one vehicle.
class Driver {
public:
    Driver(Simulation& simulation, SeatState& seat, Slot body, Slot shape)
        : simulation_(simulation),
          state_(simulation.state),
          controller_(std::get<VehicleController>(seat.controller->kind)),
          vehicle_(std::get<VehicleState>(seat.controller_state.kind)),
          input_(seat.input),
          slot_(body),
          shape_(shape),
          tick_s_(state_.tick_seconds()),
          metre_(state_.metre()),
          travel_(given_or(state_, controller_.suspension_travel, 0.3)),
          axes_(to_matrix(normalized(widened(state_.bodies[body].rotation)))) {
        fit_wheels(state_, controller_, state_.shapes[shape], wheels_);
        vehicle_.wheels.resize(wheels_.size());
    }

    void run() {
        steer();
        find_ground();
        wake_what_must_move();
        const bool awake = state_.bodies.is_awake(slot_);
        if (!awake && !is_on_awake_ground()) {
            return;
        }
        const Pedals pedals = read_pedals();
        Chassis chassis = unloaded_chassis();
        geometry::InlineVector<Tyre, limits::max_wheels> tyres;
        for (std::size_t i = 0; i < wheels_.size(); ++i) {
            if (grounds_[i]) {
                tyres.push_back(tyre_of(i, chassis, pedals));
            }
        }
        solve_tyres(chassis, {tyres.begin(), tyres.size()});
        const Tyre* next = tyres.begin();
        for (std::size_t i = 0; i < wheels_.size(); ++i) {
            const Tyre* tyre = grounds_[i] ? next++ : nullptr;
            if (tyre != nullptr) {
                apply(*grounds_[i], *tyre);
            }
            if (awake) {
                note_suspension(i, tyre);
                note_spin(i, tyre, chassis, pedals);
            }
        }
    }

private:
    [[nodiscard]] const Body& body() const { return state_.bodies[slot_]; }

    void steer() {
        const double wanted = static_cast<double>(input_.move_x) / axis_max;
        const double turn = controller_.steer_speed * tick_s_;
        const double most = turn < 2 * controller_.max_steer ? turn / controller_.max_steer : 2;
        const auto steering =
            static_cast<float>(clamp(wanted, vehicle_.steering - most, vehicle_.steering + most));
        if (input_.move_z != 0 || steering != vehicle_.steering) {
            wake(simulation_, slot_);
        }
        vehicle_.steering = steering;
        steer_wheels(wheels_, double{steering} * controller_.max_steer);
    }

    void find_ground() {
        const auto top_of = [&](const FittedWheel& wheel) {
            return body().position + axes_ * wheel.position;
        };
        const auto ray_of = [&](const FittedWheel& wheel) {
            return axes_.y * -(travel_ + wheel.radius);
        };
        WorldBox box{top_of(wheels_[0]), top_of(wheels_[0])};
        for (const FittedWheel& wheel : wheels_) {
            const Position top = top_of(wheel);
            const Position bottom = top + ray_of(wheel);
            box = {min(box.lower, min(top, bottom)), max(box.upper, max(top, bottom))};
        }
        const Surroundings surroundings(simulation_, shape_, box);
        for (std::size_t i = 0; i < wheels_.size(); ++i) {
            const auto touch = surroundings.cast_ray(top_of(wheels_[i]), ray_of(wheels_[i]));
            if (touch && dot(touch->normal, axes_.y) > min_ground_cosine) {
                grounds_[i] = touch;
                ground_velocities_[i] = ground_velocity(state_, *touch);
            }
        }
    }

    /// It is negative for a wheel that is past its stop.
    [[nodiscard]] double length_of(std::size_t i) const {
        return grounds_[i] ? grounds_[i]->distance - wheels_[i].radius : travel_;
    }

    [[nodiscard]] bool has_ground_moved(std::size_t i) const {
        const bool loose = grounds_[i] && is_dynamic(state_.bodies[grounds_[i]->body]);
        const double noted = vehicle_.wheels[i].suspension_length;
        return length(ground_velocities_[i]) > (loose ? body().sleep_speed : 0) ||
               abs(clamp(length_of(i), 0.0, travel_) - noted) > wake_distance_m * metre_;
    }

    // Rays make no contacts, so the vehicle and its ground are not one island.
    void wake_what_must_move() {
        for (std::size_t i = 0; i < wheels_.size(); ++i) {
            const bool carried = length_squared(ground_velocities_[i]) > 0;
            if ((carried || !state_.bodies.is_awake(slot_)) && has_ground_moved(i)) {
                wake(simulation_, slot_);
            }
        }
        if (!state_.bodies.is_awake(slot_) || body().sleep_time > 0) {
            return;
        }
        for (const std::optional<CastTouch>& ground : grounds_) {
            if (ground && is_dynamic(state_.bodies[ground->body])) {
                wake(simulation_, ground->body);
            }
        }
    }

    /// Such ground must bear the vehicle even while that sleeps.
    [[nodiscard]] bool is_on_awake_ground() const {
        return std::any_of(grounds_.begin(), grounds_.end(), [&](const auto& ground) {
            return ground && state_.bodies.is_awake(ground->body);
        });
    }

    Pedals read_pedals() {
        Vec3d carried{};
        double count = 0;
        for (std::size_t i = 0; i < wheels_.size(); ++i) {
            carried += ground_velocities_[i];
            count += grounds_[i] ? 1 : 0;
            driven_count_ += wheels_[i].drives ? 1 : 0;
        }
        const double speed =
            -dot(widened(body().linear_velocity) - carried * (1 / max(count, 1.0)), axes_.z);
        vehicle_.speed = within(speed, limits::max_velocity);

        const double pedal = -static_cast<double>(input_.move_z) / axis_max;
        const double braking = given_or(state_, controller_.braking, 8);
        const double coasting = given_or(state_, controller_.coasting, 1);
        const bool still = abs(speed) < standstill_m_s * metre_;
        Pedals pedals{.handbrake = (input_.buttons & controller_.handbrake_buttons) != 0};
        if (input_.move_z == 0) {
            pedals.brake = still ? max(braking, coasting) : coasting;
        } else if (pedal * speed < 0 && !still) {
            pedals.brake = max(braking * abs(pedal), coasting);
        } else {
            pedals.target_speed =
                pedal * (pedal > 0 ? given_or(state_, controller_.max_speed, 30)
                                   : given_or(state_, controller_.max_reverse_speed, 10));
            pedals.drive = pedal * given_or(state_, controller_.acceleration, 8);
            // What holds it to the target speed downhill.
            pedals.brake = coasting;
        }
        return pedals;
    }

    /// As the tick would leave it with no wheels.
    [[nodiscard]] Chassis unloaded_chassis() const {
        const Body& b = body();
        const Vec3d free = widened(freedom_of(b.locks));
        const Symmetric3<double> inverse_inertia = inverse_inertia_of(b);
        const Vec3d pull = widened(state_.header.settings.gravity) * b.gravity_scale +
                           widened(b.force) * b.inverse_mass;
        return {scaled(widened(b.linear_velocity) + pull * tick_s_, free),
                widened(b.angular_velocity) + inverse_inertia * widened(b.torque) * tick_s_,
                free * b.inverse_mass, inverse_inertia};
    }

    [[nodiscard]] double wheel_mass() const {
        return body().mass / static_cast<double>(wheels_.size());
    }

    /// The share of a wheel's push that the ground takes. Light ground takes only what moves it as
    /// much as the wheel, or it would be shot away.
    [[nodiscard]] double share_of(const CastTouch& ground) const {
        return 1 / max(wheel_mass() * ground_mobility(state_, ground), 1.0);
    }

    [[nodiscard]] Tyre tyre_of(std::size_t i, const Chassis& chassis, const Pedals& pedals) const {
        const FittedWheel& wheel = wheels_[i];
        const WheelState& last = vehicle_.wheels[i];
        const CastTouch& ground = *grounds_[i];
        const Vec3d& carried = ground_velocities_[i];
        const Vec3d side = normalized(cross(axes_ * wheel.heading, ground.normal));
        const Vec3d arm = ground.point - world_center(body());
        const Vec3d raised = arm - axes_.y * (dot(arm, axes_.y) * controller_.anti_roll);
        Tyre tyre{
            {chassis, ground.normal, arm, carried, last.load * tick_s_},
            {chassis, cross(ground.normal, side), raised, carried, last.forward_force * tick_s_},
            {chassis, side, raised, carried, last.side_force * tick_s_}};
        const auto sharing =
            std::count_if(grounds_.begin(), grounds_.end(),
                          [&](const auto& other) { return other && other->body == ground.body; });
        tyre.ground_mobility =
            ground_mobility(state_, ground) * share_of(ground) * static_cast<double>(sharing);
        tyre.friction =
            friction_between({.friction = wheel.friction}, ground_material(state_, ground));

        const double omega = 2 * pi * controller_.suspension_frequency;
        const double stiffness = wheel_mass() * omega * omega;
        const double damper = 2 * wheel_mass() * omega * controller_.suspension_damping_ratio;
        const double hang = length_of(i);
        tyre.preload = stiffness * (travel_ - hang) * tick_s_;
        tyre.damping = (damper + stiffness * tick_s_) * tick_s_;
        tyre.stop_speed =
            hang > 0 ? -hang / tick_s_
                     : min(-hang * stop_return_share / tick_s_, max_stop_return_m_s * metre_);

        if (pedals.handbrake && wheel.handbrake) {
            tyre.max_impulse = limits::max_load;
            tyre.min_impulse = -limits::max_load;
            return tyre;
        }
        tyre.side_give = abs(tyre.forward.speed(chassis)) / cornering_stiffness;
        if (pedals.drive == 0) {
            tyre.max_impulse = wheel_mass() * pedals.brake * tick_s_;
            tyre.min_impulse = -tyre.max_impulse;
        } else if (wheel.drives) {
            const double each = body().mass * tick_s_ / driven_count_;
            // As through a differential, the outer wheels of a turn may run faster than the body.
            const double ahead = -dot(chassis.linear_velocity - carried, axes_.z);
            tyre.target_speed = pedals.target_speed + tyre.forward.speed(chassis) - ahead;
            tyre.max_impulse = each * (pedals.drive > 0 ? pedals.drive : pedals.brake);
            tyre.min_impulse = each * (pedals.drive > 0 ? -pedals.brake : pedals.drive);
        }
        return tyre;
    }

    void apply(const CastTouch& ground, const Tyre& tyre) {
        Vec3d force{};
        Vec3d torque{};
        for (const TyreRow* row : {&tyre.normal, &tyre.forward, &tyre.side}) {
            force += row->direction * (row->impulse / tick_s_);
            torque += row->lever * (row->impulse / tick_s_);
        }
        if (state_.bodies.is_awake(slot_)) {
            add_force(state_.bodies.awake_at(slot_), bounded(force, limits::max_load), std::nullopt,
                      bounded(torque, limits::max_load));
        }
        push_ground(state_, ground, force * -share_of(ground));
    }

    /// `tyre` is null for a wheel in the air.
    void note_suspension(std::size_t i, const Tyre* tyre) {
        const FittedWheel& wheel = wheels_[i];
        WheelState& noted = vehicle_.wheels[i];
        const double hang = clamp(length_of(i), 0.0, travel_);
        noted.position = narrowed(wheel.position - Vec3d{0, hang, 0});
        noted.radius = static_cast<float>(wheel.radius);
        noted.suspension_length = static_cast<float>(hang);
        noted.steer_angle = static_cast<float>(angle_of(-wheel.heading.x, -wheel.heading.z));
        noted.ground_body_id = noted.ground_tag = 0;
        noted.load = noted.forward_force = noted.side_force = 0;
        if (tyre != nullptr) {
            noted.ground_body_id = state_.bodies[grounds_[i]->body].id;
            noted.ground_tag = ground_material(state_, *grounds_[i]).tag;
            noted.load = within(tyre->normal.impulse / tick_s_, limits::max_load);
            noted.forward_force = within(tyre->forward.impulse / tick_s_, limits::max_load);
            noted.side_force = within(tyre->side.impulse / tick_s_, limits::max_load);
        }
    }

    // A wheel has no inertia. It leaves the ground's speed for the one that the drive or the brake
    // seeks, by the share of their push that the tyre cannot pass on.
    void note_spin(std::size_t i, const Tyre* tyre, const Chassis& chassis, const Pedals& pedals) {
        const FittedWheel& wheel = wheels_[i];
        WheelState& noted = vehicle_.wheels[i];
        const bool locked = pedals.handbrake && wheel.handbrake;
        double rim_speed = locked ? 0 : noted.spin_speed * wheel.radius;
        noted.slip = 0;
        if (tyre != nullptr) {
            const double forward = tyre->forward.speed(chassis);
            const double side = tyre->side.speed(chassis);
            const double lag = tyre->target_speed - forward;
            const double asked = abs(lag > 0 ? tyre->max_impulse : tyre->min_impulse);
            const double grip = tyre->friction * tyre->normal.impulse;
            const double skid = asked > grip ? lag * (1 - grip / asked) : 0;
            rim_speed = locked ? 0 : forward + skid;
            noted.slip = within(sqrt(skid * skid + side * side), limits::max_velocity);
        } else if (!locked && wheel.drives && pedals.drive != 0) {
            rim_speed = pedals.target_speed;
        }
        noted.spin_speed = within(rim_speed / wheel.radius, limits::max_velocity);
        const double turns = (noted.spin_angle + noted.spin_speed * tick_s_) / (2 * pi);
        noted.spin_angle = static_cast<float>((turns - std::floor(turns)) * (2 * pi));
    }

    Simulation& simulation_;
    State& state_;
    const VehicleController& controller_;
    VehicleState& vehicle_;
    const Input& input_;
    Slot slot_;
    Slot shape_;
    double tick_s_;
    double metre_;
    double travel_;
    Matrix3<double> axes_;
    FittedWheels wheels_;
    std::array<std::optional<CastTouch>, limits::max_wheels> grounds_;
    /// Zero for a wheel in the air.
    std::array<Vec3d, limits::max_wheels> ground_velocities_{};
    double driven_count_ = 0;
};

}  // namespace

void drive_vehicle(Simulation& simulation, SeatState& seat, Slot body) {
    const Slot shape = first_solid_shape(simulation.state, body);
    if (shape != none) {
        Driver(simulation, seat, body, shape).run();
    }
}

}  // namespace isostep
