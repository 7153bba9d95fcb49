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

    static constexpr auto fields() {
        return FieldList{field(1, "format_version", &Label::format_version)};
    }
};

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

Status refused(const Status& cause) {
    return {Code::data_loss, cause.within("snapshot").field, cause.message};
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
    if (label.ok() && label->format_version != snapshot_format_version) {
        return Status{Code::failed_precondition, "snapshot.format_version",
                      "is " + std::to_string(label->format_version) + ", and this build reads " +
                          std::to_string(snapshot_format_version)};
    }
    Result<SnapshotContents> contents = wire::decode<SnapshotContents>(body);
    return contents.ok() ? std::move(contents) : refused(contents.status());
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
    if (const Status status = rebuild(*contents, simulation.state.assets, 0, loaded);
        !status.ok()) {
        return refused(status);
    }
    if (contents->simulation_version == simulation_version &&
        root_hash(loaded.state, simulation.workers) != contents->hash) {
        return refused("does not have the state hash that it names");
    }
    simulation.state = std::move(loaded.state);
    simulation.graph_changed();
    return {};
}

}  // namespace isostep
