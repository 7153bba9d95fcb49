#include "football.hpp"

#include <algorithm>
#include <cmath>
#include <stdexcept>

#include "isostep/wire.hpp"

namespace football {

using namespace isostep;

namespace {

// The pitch, in metres.
constexpr float half_length = 30;
constexpr float half_width = 18;
constexpr float goal_half_width = 7;
constexpr float ball_radius = 1;
constexpr BodyId first_car_id = 11;
constexpr double half_turn = 3.141592653589793;

/// The way along Z in which a seat attacks.
double attack_of(SeatId seat) { return team_of(seat) == Team::red ? -1 : 1; }

Pose kick_off_pose(SeatId seat) {
    // Each team stands in rows of two.
    const SeatId place = (seat - 1) / 2;
    const SeatId row = place / 2 % 3;
    const double way = attack_of(seat);
    return {{way * (place % 2 == 0 ? 4 : -8), 0.75, -way * (14.0 + 5 * row + 3 * (place % 2))},
            way < 0 ? Quat{} : Quat{0, 1, 0, 0}};
}

BodyDef pitch() {
    BodyDef body{.id = 1, .name = "pitch", .type = BodyType::static_body};
    body.shapes = {{Box{{20, 1, 38}}, {0, -1, 0}}, {Box{{20, 1, 38}}, {0, 13, 0}}};
    const auto add_wall = [&](Vec3 half_extents, Vec3 position) {
        body.shapes.push_back(
            {.geometry = Box{half_extents}, .position = position, .material = {.friction = 0}});
    };
    for (const float side : {-1.0F, 1.0F}) {
        add_wall({1, 6, 38}, {side * (half_width + 1), 6, 0});
        add_wall({goal_half_width, 6, 1}, {0, 6, side * (half_length + 7)});
        // Each end is a funnel, so the ball cannot lodge in a corner.
        for (const float end : {-1.0F, 1.0F}) {
            const float post = side * goal_half_width;
            const float touchline = side * half_width;
            Hull corner;
            for (const float y : {0.0F, 12.0F}) {
                corner.points.insert(corner.points.end(), {{post, y, end * half_length},
                                                           {touchline, y, end * 22},
                                                           {touchline, y, end * 38},
                                                           {post, y, end * 38}});
            }
            body.shapes.push_back({.geometry = corner, .material = {.friction = 0}});
        }
    }
    return body;
}

/// It starts a ball's width behind the line, so the whole ball must cross.
BodyDef goal(BodyId id, const char* name, double end) {
    return {.id = id,
            .name = name,
            .type = BodyType::static_body,
            .position = {0, 6, end * (half_length + 2 * ball_radius + 2)},
            .shapes = {{.geometry = Box{{goal_half_width, 6, 2}}, .sensor = true}}};
}

void store(Game& game, const Match& match) { game.apply(SetGameData{wire::encode(match)}); }

void finish(Game& game, Match match, Team winner) {
    match.winner = winner;
    game.apply(Finish{wire::encode(match)});
}

void place(Game& game, BodyId body, const Pose& pose) {
    game.apply(TeleportBody{body, pose.position, pose.rotation});
    game.apply(SetVelocity{body, Vec3{}, Vec3{}});
}

/// A copy, since a command may move the world's own list.
std::vector<SeatState> seats_with_cars(const World& world) {
    std::vector<SeatState> seats = world.seats();
    std::erase_if(seats, [](const SeatState& seat) { return seat.body_id == 0; });
    return seats;
}

void line_up(Game& game, Match& match) {
    for (const SeatState& seat : seats_with_cars(game.world())) {
        place(game, seat.body_id, kick_off_pose(seat.id));
    }
    place(game, ball_id, {{game.random_between(-3, 3), 3, game.random_between(-1, 1)}});
    match.kick_off_tick = game.tick() + game.world().settings().tick_rate;
    match.last_touch = 0;
}

double length_of(const Vec3& v) {
    return std::sqrt(double{v.x} * v.x + double{v.y} * v.y + double{v.z} * v.z);
}

void right_overturned_cars(Game& game) {
    for (const SeatState& seat : seats_with_cars(game.world())) {
        const BodyState car = game.world().body(seat.body_id).value();
        if (math::to_world(car.rotation, {0, 1, 0}).y < 0.7F &&
            length_of(car.linear_velocity) < 1) {
            const Position above{car.position.x, car.position.y + 1, car.position.z};
            place(game, car.id, {above, kick_off_pose(seat.id).rotation});
        }
    }
}

/// Notes who touched the ball, and returns the goal that it entered, or 0.
BodyId follow_ball(const World& world, Match& match) {
    BodyId entered = 0;
    for (const Event& event : world.events()) {
        if (event.kind == EventKind::sensor_enter && event.body_b == ball_id) {
            entered = event.body_a;
        }
        if (event.kind == EventKind::contact_begin && event.body_a == ball_id) {
            for (const SeatState& seat : world.seats()) {
                match.last_touch = seat.body_id == event.body_b ? seat.id : match.last_touch;
            }
        }
    }
    return entered;
}

/// Where a car should head, to meet the ball on the side away from the goal.
Position aim_of(const Position& car, const Position& ball, double way) {
    const double goal_x = -ball.x;
    const double goal_z = way * (half_length + 4) - ball.z;
    const double to_goal = std::max(std::sqrt(goal_x * goal_x + goal_z * goal_z), 1.0);
    const double along_x = goal_x / to_goal;
    const double along_z = goal_z / to_goal;
    const double behind = (ball.x - car.x) * along_x + (ball.z - car.z) * along_z;
    const double aside = (car.x - ball.x) * along_z - (car.z - ball.z) * along_x;
    // From the wrong side, it passes wide of the ball.
    const double back = behind > 0 ? std::clamp(std::abs(aside), 0.5, 0.5 + behind / 2) : 6;
    const double wide = behind > 0 ? 0 : std::copysign(3.5, aside);
    return {std::clamp<double>(ball.x - along_x * back + along_z * wide, 2 - half_width,
                               half_width - 2),
            car.y, ball.z - along_z * back - along_x * wide};
}

/// Whether a wall or a car is within `distance` of the car's nose, or of its tail if negative.
bool is_blocked(const World& world, const BodyState& car, float distance) {
    const QueryFilter filter{.ignore_bodies = {car.id, ball_id}};
    const Vec3 ahead =
        math::to_world(car.rotation, {0, 0, -std::copysign(1.8F, distance) - distance});
    for (const float side : {-0.95F, 0.95F}) {
        const Vec3 offset = math::to_world(car.rotation, {side, 0, 0});
        const Position from{car.position.x + offset.x, car.position.y, car.position.z + offset.z};
        if (world.cast_ray({from, {ahead.x, 0, ahead.z}}, filter)->has_value()) {
            return true;
        }
    }
    return false;
}

std::int32_t axis_of(double value) {
    return static_cast<std::int32_t>(std::clamp(value, -1.0, 1.0) * axis_max);
}

}  // namespace

Match match_of(std::string_view bytes) {
    const Result<Match> match = wire::decode<Match>(bytes);
    if (!match.ok()) {
        throw std::runtime_error("the game data is no match: " + match.status().to_string());
    }
    return *match;
}

Scene scene(std::uint32_t players, const Match& match) {
    Scene result{.rules = "football"};
    if (wire::encode(match) != wire::encode(Match{})) {
        result.game_data = wire::encode(match);
    }
    result.bodies = {
        pitch(),
        {.id = ball_id,
         .name = "ball",
         .position = {0, 3, 0},
         .shapes = {{.geometry = Sphere{ball_radius}, .material = {.restitution = 0.6F}}},
         .mass = 30,
         .linear_damping = 0.3F,
         .angular_damping = 0.3F},
        goal(red_goal_id, "red goal", 1),
        goal(blue_goal_id, "blue goal", -1)};
    const VehicleController car{.max_speed = 18, .max_steer = 0.7F, .steer_speed = 5};
    for (SeatId seat = 1; seat <= players; ++seat) {
        const Pose pose = kick_off_pose(seat);
        const BodyId id = first_car_id + seat - 1;
        result.bodies.push_back(
            {.id = id,
             .name = team_of(seat) == Team::red ? "red car" : "blue car",
             .position = pose.position,
             .rotation = pose.rotation,
             .shapes = {{.geometry = Box{{0.9F, 0.4F, 1.8F}}, .material = {.friction = 0.05F}}},
             .mass = 800});
        result.seats.push_back({seat, id, Controller{car}});
    }
    return result;
}

void Football::on_start(Game& game) const {
    Match match = match_of(game.data());
    line_up(game, match);
    store(game, match);
}

void Football::on_message(Game& game, const GameMessage& message) const {
    if (message.seat_id != 0 && message.data == forfeit_message) {
        finish(game, match_of(game.data()),
               team_of(message.seat_id) == Team::red ? Team::blue : Team::red);
    }
}

std::optional<Input> Football::stand_in(Game& game, const SeatState& seat) const {
    return bot_input(game.world(), seat);
}

void Football::before_step(Game& game) const {
    const Tick kick_off_tick = match_of(game.data()).kick_off_tick;
    if (game.tick() < kick_off_tick || game.world().game().finished) {
        for (const SeatState& seat : seats_with_cars(game.world())) {
            game.apply(SetInput{seat.id, {}});
        }
    } else if (game.tick() == kick_off_tick) {
        game.apply(GameEvent{.kind = kick_off_event});
    }
}

void Football::after_step(Game& game) const {
    if (game.world().game().finished) {
        return;
    }
    const std::uint32_t tick_rate = game.world().settings().tick_rate;
    Match match = match_of(game.data());
    const SeatId touched_before = match.last_touch;
    const BodyId entered = follow_ball(game.world(), match);
    if (entered != 0) {
        ++(entered == blue_goal_id ? match.red_goals : match.blue_goals);
        game.apply(GameEvent{goal_event, match.last_touch, entered});
        line_up(game, match);
    } else if (game.tick() % tick_rate == 0) {
        right_overturned_cars(game);
    }
    if (entered != 0 || match.last_touch != touched_before) {
        store(game, match);
    }
    if (std::max(match.red_goals, match.blue_goals) >= match.goals_to_win ||
        game.tick() >= Tick{match.duration_s} * tick_rate) {
        const Team leader = match.red_goals > match.blue_goals ? Team::red : Team::blue;
        finish(game, match, match.red_goals == match.blue_goals ? Team::none : leader);
    }
}

Input bot_input(const World& world, const SeatState& seat) {
    const std::optional<BodyState> car = world.body(seat.body_id);
    const std::optional<BodyState> ball = world.body(ball_id);
    if (!car || !ball) {
        return {};
    }
    const Position aim = aim_of(car->position, ball->position, attack_of(seat.id));
    const Vec3 local = math::to_body(car->rotation, {static_cast<float>(aim.x - car->position.x), 0,
                                                     static_cast<float>(aim.z - car->position.z)});
    const double bearing = math::atan2(local.x, -local.z);
    const double speed = -math::to_body(car->rotation, car->linear_velocity).z;

    // A bot has no memory, so its speed tells it that it is backing out. And one that is at a
    // standstill tries that for a moment every few seconds, each seat at its own time.
    const bool backing = speed < -0.5;
    const Tick beat = world.tick() * 4 / world.settings().tick_rate + Tick{seat.id} * 5;
    const bool stalled = speed < 1 && beat % 16 < 3;
    // The aim lies within its turning circle, so no turn reaches it.
    const bool too_near = length_of(local) * length_of(local) < 8 * std::abs(local.x) &&
                          std::abs(bearing) > (backing ? 0.4 : 1.0);
    const bool wants_back =
        stalled || too_near || (speed < 3 && is_blocked(world, *car, backing ? 3.0F : 0.5F));
    if (wants_back && !is_blocked(world, *car, -0.5F)) {
        return {.move_x = axis_of(-3 * bearing), .move_z = axis_max};
    }
    const double safe_speed = std::abs(bearing) < half_turn / 8 ? 18 : 7;
    return {.move_x = axis_of(2 * bearing), .move_z = speed < safe_speed ? -axis_max : axis_max};
}

}  // namespace football
