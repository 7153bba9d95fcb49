#include "snapshot/validation.hpp"

#include "commands/value_checks.hpp"
#include "dynamics/mass.hpp"
#include "state/by_key.hpp"
#include "state/entities.hpp"
#include "state/field_check.hpp"

namespace isostep {
namespace {

Status require(bool holds, const char* field, const char* rule) {
    return holds ? Status{} : Status{Code::data_loss, field, rule};
}

bool is_unit(const Quat& rotation) { return abs(dot(rotation, rotation) - 1) < 1e-3F; }

Status require_unit(const Quat& rotation) {
    return require(is_unit(rotation), "rotation", "must be of unit length");
}

/// Checks the list's order, and then each record.
template <class Record, class Check>
Status check_list(const std::vector<Record>& list, const char* name, const Check& check) {
    return check_each(list, name, [&](const Record& record) {
        const bool in_order = &record == list.data() || key_of(*(&record - 1)) < key_of(record);
        return in_order ? check(record) : require(false, "", "is repeated or out of id order");
    });
}

class Validator {
public:
    explicit Validator(const SnapshotContents& contents) : contents_(contents) {}

    Status operator()(const BodyRecord& body) const {
        const bool dynamic = is_dynamic(body);
        return first_failure(
            {require(body.id < contents_.header.next_body_id, "id", "must be below next_body_id"),
             require(!body.awake || can_move(body), "awake",
                     "must be false for a static or disabled body"),
             require_unit(body.rotation),
             require(!dynamic || within(body.mass, allowed::mass), "mass",
                     "is too small for a dynamic body"),
             dynamic ? check_inertia(body.inertia).within("inertia") : Status{}});
    }

    Status operator()(const NameRecord& name) const {
        return first_failure({require(body(name.body_id) != nullptr, "body_id", "must name a body"),
                              require(!name.name.empty(), "name", "must not be empty")});
    }

    Status operator()(const ShapeRecord& shape) const {
        const ShapeRecord* before =
            shape.number == 0 ? nullptr : find_by_key(contents_.shapes, key_of(shape) - 1);
        const bool follows = shape.number == 0 || before != nullptr;
        const bool starts_source =
            shape.child == 0 && shape.source == (before == nullptr ? 0 : before->source + 1);
        const bool goes_on =
            before != nullptr && shape.source == before->source && shape.child == before->child + 1;
        return first_failure(
            {require(body(shape.body_id) != nullptr, "body_id", "must name a body"),
             require(follows, "number", "must follow the body's shape before it"),
             require(starts_source || goes_on, "source", "must follow that of the shape before it"),
             require_unit(shape.rotation),
             require(has_its_geometry(shape), "kind", "does not fit the sizes or the asset")});
    }

    Status operator()(const SeatState& seat) const {
        return first_failure({require(seat.id != 0 && seat.id < contents_.header.next_seat_id, "id",
                                      "must be above 0 and below next_seat_id"),
                              require(seat.body_id == 0 || body(seat.body_id) != nullptr, "body_id",
                                      "must be 0 or name a body")});
    }

    Status operator()(const TargetRecord& target) const {
        const BodyRecord* moved = body(target.body_id);
        return first_failure(
            {require(moved != nullptr && moved->type == BodyType::kinematic && moved->awake,
                     "body_id", "must name an awake kinematic body"),
             require_unit(target.rotation)});
    }

    Status operator()(const ProxyRecord& proxy) const {
        return first_failure({require(has_shape(key_of(proxy)), "", "must name a shape"),
                              require(overlaps(proxy.box, proxy.box), "box", "is inside out")});
    }

    Status operator()(const PairRecord& pair) const {
        return first_failure(
            {require_shapes(pair),
             require(find_by_key(contents_.contacts, ContactKey{key_of(pair), 0}) == nullptr, "",
                     "is a contact too")});
    }

    Status operator()(const ContactRecord& contact) const {
        bool unused_are_zero = true;
        for (std::size_t i = contact.point_count; i < max_manifold_points; ++i) {
            unused_are_zero = unused_are_zero && contact.x[i] == 0 && contact.y[i] == 0 &&
                              contact.z[i] == 0 && contact.impulses[i] == 0;
        }
        // The narrow phase tests all the manifolds of two shapes or none.
        const ContactRecord* before = find_by_key(
            contents_.contacts, ContactKey{key_of(contact.pair), contact.manifold - 1U});
        const bool follows = contact.manifold == 0 ||
                             (before != nullptr && digest(before->pair) == digest(contact.pair));
        return first_failure(
            {require_shapes(contact.pair),
             require(follows, "manifold", "must follow one with the same pair"),
             require(unused_are_zero, "point_count", "is below the number of points")});
    }

    Status operator()(const OverlapRecord& overlap) const { return require_shapes(overlap); }

    Status operator()(const JointDef& joint) const {
        const auto* ball = std::get_if<BallJoint>(&joint.kind);
        const auto* distance = std::get_if<DistanceJoint>(&joint.kind);
        return first_failure(
            {require(joint.id != 0 && joint.id < contents_.header.next_joint_id, "id",
                     "must be above 0 and below next_joint_id"),
             require(body(joint.body_a) != nullptr, "body_a", "must name a body"),
             require(body(joint.body_b) != nullptr, "body_b", "must name a body"),
             require(!joint.anchor, "anchor", "must be absent"),
             require(distance == nullptr || distance->length, "distance.length", "must be given"),
             require_unit(joint.frame_a.rotation).within("frame_a"),
             require_unit(joint.frame_b.rotation).within("frame_b"),
             require(ball == nullptr || is_unit(ball->target_rotation), "ball.target_rotation",
                     "must be of unit length"),
             check_joint(joint)});
    }

    Status operator()(const JointLoadRecord& load) const {
        return require(find_by_key(contents_.joints, load.joint_id) != nullptr, "joint_id",
                       "must name a joint");
    }

    Status operator()(const AssetRecord& /*asset*/) const { return {}; }

private:
    [[nodiscard]] const BodyRecord* body(BodyId id) const {
        return find_by_key(contents_.bodies, id);
    }

    [[nodiscard]] bool has_shape(std::uint64_t key) const {
        return find_by_key(contents_.shapes, key) != nullptr;
    }

    template <class Record>
    Status require_shapes(const Record& pair) const {
        const PairKey key = key_of(pair);
        return require(has_shape(key.first) && has_shape(key.second), "", "must name two shapes");
    }

    [[nodiscard]] bool has_its_geometry(const ShapeRecord& shape) const {
        // The sizes that the kind has must be in range, and the rest zero.
        const auto fits = [](float size, bool has) {
            return has ? within(size, allowed::size) : size == 0;
        };
        const bool capsule = shape.kind == ShapeKind::capsule;
        const bool box = shape.kind == ShapeKind::box;
        return fits(shape.radius, shape.kind == ShapeKind::sphere || capsule) &&
               fits(shape.half_extents.x, box) && fits(shape.half_extents.y, box || capsule) &&
               fits(shape.half_extents.z, box) &&
               (is_surface(shape) || length_squared(shape.scale) == 0) &&
               (shape.kind == ShapeKind::hull || is_surface(shape)
                    ? find_by_key(contents_.assets, shape.asset_id) != nullptr
                    : shape.asset_id == AssetKey{});
    }

    const SnapshotContents& contents_;
};

}  // namespace

Status validate(const SnapshotContents& contents) {
    const Settings& settings = contents.header.settings;
    Status status = first_failure(
        {check_fields(contents), check_bounds(settings.bounds).within("header.settings"),
         require(settings.hit_speed.has_value(), "header.settings.hit_speed", "must be given")});
    const Validator validator(contents);
    const auto check = [&](const auto& list, const char* name) {
        status = status.ok() ? check_list(list, name, validator) : status;
    };
    // Each list comes after those that it looks into.
    check(contents.assets, "assets");
    check(contents.bodies, "bodies");
    check(contents.names, "names");
    check(contents.shapes, "shapes");
    check(contents.seats, "seats");
    check(contents.targets, "targets");
    check(contents.proxies, "proxies");
    check(contents.contacts, "contacts");
    check(contents.pairs, "pairs");
    check(contents.overlaps, "overlaps");
    check(contents.joints, "joints");
    check(contents.joint_loads, "joint_loads");
    return status;
}

}  // namespace isostep
