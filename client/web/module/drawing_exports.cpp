// What can be read of a session or a world. Long lists are rows of doubles, which src/state.ts
// reads without decoding.
#include <algorithm>

#include "instance.hpp"
#include "isostep/drawing.hpp"
#include "isostep/wire.hpp"
#include "messages.hpp"

namespace isostep::web {
namespace {

class Rows {
public:
    template <class... Cells>
    void add(const Cells&... cells) {
        (put(cells), ...);
    }

    [[nodiscard]] int reply() const { return reply_numbers(numbers_); }

private:
    template <class T>
    void put(const T& cell) {
        if constexpr (IsMessage<T>) {
            for_each_field<T>([&](const auto& each) { put(cell.*each.member); });
        } else {
            numbers_.push_back(static_cast<double>(cell));
        }
    }

    std::vector<double> numbers_;
};

const World& shown() { return instance().shown_world(); }

/// Null unless the instance is a thin client.
const Session* thin_session() {
    const std::optional<Session>& session = instance().session;
    return session && !session->is_replica() ? &*session : nullptr;
}

int reply_lines(const AssetHandles& assets) {
    std::string ids;
    for (const AssetHandle& asset : assets) {
        ids += info_of(*asset).id + "\n";
    }
    return reply(ids);
}

}  // namespace

ISOSTEP_EXPORT int tick() { return reply_numbers(std::vector{instance().tick()}); }
ISOSTEP_EXPORT int hash() { return reply(to_hex(instance().hash())); }
ISOSTEP_EXPORT std::uint32_t tick_rate() { return shown().settings().tick_rate; }

ISOSTEP_EXPORT int seats() {
    return reply(encode(thin_session() ? thin_session()->seats() : shown().seats()));
}

ISOSTEP_EXPORT int game_data() {
    return reply(thin_session() ? thin_session()->game_data() : shown().game().data);
}

/// Like the next, it is empty if there is no such body.
ISOSTEP_EXPORT int body(BodyId id) {
    const std::optional<BodyState> state =
        thin_session() ? thin_session()->body(id) : shown().body(id);
    return reply(state ? wire::encode(*state) : "");
}

ISOSTEP_EXPORT int record_of_body(BodyId id) {
    return reply(body_record(shown(), id).value_or(""));
}

/// Each has the id, the type, whether it is awake, the position and the rotation.
ISOSTEP_EXPORT int poses() {
    const std::optional<Session>& session = instance().session;
    Rows rows;
    for (const BodyState& each : thin_session() ? thin_session()->bodies() : shown().bodies()) {
        if (each.enabled) {
            const BodyPose held = pose_of(each);
            const BodyPose drawn = session ? session->pose(each.id).value_or(held) : held;
            rows.add(each.id, each.type, each.awake, drawn.position, drawn.rotation);
        }
    }
    return rows.reply();
}

ISOSTEP_EXPORT int digest_of_shapes() { return reply(to_hex(shapes_digest(shown()))); }

/// One on each line.
ISOSTEP_EXPORT int asset_ids() { return reply_lines(shown().assets()); }

/// The asset of each is a line of `asset_ids`, or else one past the last.
ISOSTEP_EXPORT int shapes() {
    std::map<const Asset*, std::size_t> lines;
    const AssetHandles assets = shown().assets();
    for (const AssetHandle& asset : assets) {
        lines.emplace(asset.get(), lines.size());
    }
    Rows rows;
    for (const DrawnShape& each : drawn_shapes(shown())) {
        const auto line = lines.find(each.asset.get());
        rows.add(each.body_id, each.form, each.sensor,
                 line == lines.end() ? assets.size() : line->second, each.size, each.position,
                 each.rotation);
    }
    return rows.reply();
}

/// The input is an asset's id, and the output is of floats.
ISOSTEP_EXPORT int triangles() {
    const std::optional<Session>& session = instance().session;
    const AssetStore& store = session ? *session->options().execution.assets : instance().assets;
    const AssetHandle asset = store.find(instance().input);
    return asset ? reply_numbers(triangles_of(*asset))
                 : reply(Status{Code::not_found, "asset_id", "names no asset of the world"});
}

ISOSTEP_EXPORT int contacts() {
    Rows rows;
    for (const ContactState& each : shown().contacts()) {
        rows.add(each.body_a, each.body_b, each.point, each.normal, each.force);
    }
    return rows.reply();
}

ISOSTEP_EXPORT int joints() {
    Rows rows;
    for (const JointState& each : shown().joints()) {
        const JointDef& joint = each.joint;
        rows.add(joint.id, joint.body_a, joint.body_b, joint.frame_a.position,
                 joint.frame_b.position);
    }
    return rows.reply();
}

}  // namespace isostep::web
