#include "snapshot/validation.hpp"

#include "dynamics/mass.hpp"
#include "state/by_key.hpp"
#include "state/entities.hpp"
#include "state/field_check.hpp"

namespace isostep {
namespace {

Status require(bool holds, const char* field, const char* rule) {
    return holds ? Status{} : Status{Code::data_loss, field, rule};
}

Status require_unit(const Quat& rotation) {
    return require(abs(dot(rotation, rotation) - 1) < 1e-3F, "rotation", "must be of unit length");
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
             require(!body.awake || !is_static(body), "awake", "must be false for a static body"),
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
        const bool follows =
            shape.number == 0 || find_by_key(contents_.shapes, key_of(shape) - 1) != nullptr;
        return first_failure(
            {require(body(shape.body_id) != nullptr, "body_id", "must name a body"),
             require(follows, "number", "must follow the body's shape before it"),
             require_unit(shape.rotation),
             require(has_its_geometry(shape), "kind", "does not fit the sizes or the asset")});
    }

    Status operator()(const SeatState& seat) const {
        const BodyRecord* driven = body(seat.body_id);
        return first_failure(
            {require(seat.id != 0 && seat.id < contents_.header.next_seat_id, "id",
                     "must be above 0 and below next_seat_id"),
             require(seat.body_id == 0 || (driven != nullptr && is_dynamic(*driven)), "body_id",
                     "must be 0 or name a dynamic body")});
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
            {require_shapes(pair), require(find_by_key(contents_.contacts, key_of(pair)) == nullptr,
                                           "", "is a contact too")});
    }

    Status operator()(const ContactRecord& contact) const {
        bool unused_are_zero = true;
        for (std::size_t i = contact.point_count; i < max_manifold_points; ++i) {
            unused_are_zero = unused_are_zero && contact.x[i] == 0 && contact.y[i] == 0 &&
                              contact.z[i] == 0 && contact.impulses[i] == 0;
        }
        return first_failure(
            {require_shapes(contact.pair),
             require(unused_are_zero, "point_count", "is below the number of points")});
    }

    Status operator()(const AssetRecord& /*asset*/) const { return {}; }

private:
    [[nodiscard]] const BodyRecord* body(BodyId id) const {
        return find_by_key(contents_.bodies, id);
    }

    [[nodiscard]] bool has_shape(std::uint64_t key) const {
        return find_by_key(contents_.shapes, key) != nullptr;
    }

    Status require_shapes(const PairRecord& pair) const {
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
               (shape.kind == ShapeKind::hull
                    ? find_by_key(contents_.assets, shape.asset_id) != nullptr
                    : shape.asset_id == AssetId{});
    }

    const SnapshotContents& contents_;
};

}  // namespace

Status validate(const SnapshotContents& contents) {
    Status status = check_fields(contents);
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
    return status;
}

}  // namespace isostep
