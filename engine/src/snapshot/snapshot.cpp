#include "snapshot/snapshot.hpp"

#include "isostep/wire.hpp"
#include "simulation.hpp"
#include "snapshot/rebuild.hpp"
#include "snapshot/validation.hpp"
#include "state/hash_tree.hpp"

namespace isostep {
namespace {

/// What every format version starts with.
struct Label {
    std::uint32_t format_version = 0;
    std::uint32_t simulation_version = 0;

    static constexpr auto fields() {
        return FieldList{field(1, "format_version", &Label::format_version),
                         field(2, "simulation_version", &Label::simulation_version)};
    }
};

/// All that is durable of a contact.
struct Touch {
    struct Shapes {
        BodyId body_a = 0;
        std::uint32_t shape_a = 0;
        BodyId body_b = 0;
        std::uint32_t shape_b = 0;

        static constexpr auto fields() {
            return FieldList{
                field(1, "body_a", &Shapes::body_a), field(2, "shape_a", &Shapes::shape_a),
                field(3, "body_b", &Shapes::body_b), field(4, "shape_b", &Shapes::shape_b)};
        }
    };
    Shapes pair{};
    std::uint32_t manifold = 0;

    static constexpr auto fields() {
        return FieldList{field(1, "pair", &Touch::pair), field(15, "manifold", &Touch::manifold)};
    }
};

/// All that is needed to tell which assets a snapshot lacks.
struct AssetList {
    std::vector<AssetRecord> assets{};

    static constexpr auto fields() {
        return FieldList{field(SnapshotContents::assets_field, "assets", &AssetList::assets)};
    }
};

/// Leaves out the warm records, whose fields and bounds may be anything under other numerics. The
/// bytes have been read as a `Label`, so their fields are well delimited.
std::string durable_part(std::string_view body) {
    std::string kept;
    for (protozero::pbf_reader reader(body.data(), body.size()); reader.length() > 0;) {
        const protozero::data_view rest = reader.data();
        reader.next();
        const std::uint32_t number = reader.tag();
        if (number == SnapshotContents::contacts_field &&
            reader.wire_type() == protozero::pbf_wire_type::length_delimited) {
            const Result<Touch> touch =
                wire::decode<Touch>(reader.get_bytes(), wire::Unknown::skip);
            // One that cannot be read names no shapes, and validation refuses it.
            if (!touch.ok() || touch->manifold == 0) {
                protozero::pbf_writer(kept).add_bytes(number,
                                                      touch.ok() ? wire::encode(*touch) : "");
            }
            continue;
        }
        reader.skip();
        if (number != SnapshotContents::proxies_field && number != SnapshotContents::pairs_field &&
            number != SnapshotContents::joint_loads_field) {
            kept.append(rest.data(), rest.size() - reader.length());
        }
    }
    return kept;
}

/// The checksum field of a snapshot whose other fields are `body`.
std::string trailer_for(std::string_view body) {
    std::string sum(8, '\0');
    Hash value = checksum(body);
    for (char& byte : sum) {
        byte = static_cast<char>(value & 0xFFU);
        value >>= 8U;
    }
    std::string trailer;
    protozero::pbf_writer(trailer).add_bytes(SnapshotContents::checksum_field, sum);
    return trailer;
}

/// An asset that is not here is no fault of the snapshot.
Status refused(const Status& cause) {
    const Code code = cause.code == Code::failed_precondition ? cause.code : Code::data_loss;
    return {code, cause.within("snapshot").field, cause.message};
}

Status refused(std::string message) { return {Code::data_loss, "snapshot", std::move(message)}; }

}  // namespace

std::string encode_snapshot(SnapshotContents contents) {
    contents.checksum = {};
    std::string bytes = wire::encode(contents);
    bytes += trailer_for(bytes);
    return bytes;
}

Result<SnapshotContents> decode_snapshot(std::string_view bytes) {
    const std::size_t trailer_bytes = trailer_for({}).size();
    const std::string_view body =
        bytes.substr(0, bytes.size() - std::min(bytes.size(), trailer_bytes));
    if (bytes.substr(body.size()) != trailer_for(body)) {
        return refused("fails its checksum: it is cut short, altered, or not a snapshot");
    }
    const Result<Label> label = wire::decode<Label>(body, wire::Unknown::skip);
    if (!label.ok()) {
        return refused(label.status());
    }
    if (label->format_version != snapshot_format_version) {
        return Status{Code::failed_precondition, "snapshot.format_version",
                      "is " + std::to_string(label->format_version) + ", and this build reads " +
                          std::to_string(snapshot_format_version)};
    }
    Result<SnapshotContents> contents = label->simulation_version == simulation_version
                                            ? wire::decode<SnapshotContents>(body)
                                            : wire::decode<SnapshotContents>(durable_part(body));
    return contents.ok() ? std::move(contents) : refused(contents.status());
}

Result<std::vector<AssetId>> assets_named_by_snapshot(std::string_view snapshot) {
    const Result<AssetList> list = wire::decode<AssetList>(snapshot, wire::Unknown::skip);
    if (!list.ok()) {
        return refused(list.status());
    }
    std::vector<AssetId> ids;
    for (const AssetRecord& asset : list->assets) {
        if (asset.content.empty()) {
            ids.push_back(id_of(asset.id));
        }
    }
    return ids;
}

Status load_snapshot(std::string_view bytes, Simulation& simulation) {
    const Result<SnapshotContents> contents = decode_snapshot(bytes);
    if (!contents.ok()) {
        return contents.status();
    }
    if (const Status status = validate(*contents); !status.ok()) {
        return refused(status);
    }
    Simulation loaded;
    if (const Status status = rebuild(*contents, simulation.asset_sources(), 0, loaded);
        !status.ok()) {
        return refused(status);
    }
    if (loaded.state.has_too_many_pairs()) {
        return refused("has more pairs than max_pairs allows");
    }
    if (contents->simulation_version == simulation_version &&
        root_hash(loaded.state, simulation.workers) != contents->hash) {
        return refused("does not have the state hash that it names");
    }
    simulation.state = std::move(loaded.state);
    simulation.state_replaced();
    return {};
}

}  // namespace isostep
