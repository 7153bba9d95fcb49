#include "isostep/play_messages.hpp"

#include <algorithm>
#include <cmath>

#include "isostep/wire.hpp"

namespace isostep {

Status check_asset_id(std::string_view id) {
    if (id.size() != 64 || id.find_first_not_of("0123456789abcdef") != std::string_view::npos) {
        return {Code::invalid_argument, "", "must be 64 lower-case hex digits"};
    }
    return {};
}

}  // namespace isostep

namespace isostep::play {
namespace {

Status too_many(const char* field, std::size_t count, const char* limit_name, std::size_t limit) {
    return {Code::resource_exhausted, field,
            "has " + std::to_string(count) + " elements, and " + limit_name + " is " +
                std::to_string(limit)};
}

/// What stands before the bytes of a string or a message.
std::string field_head(std::uint32_t number, std::size_t size) {
    std::string head;
    const auto type = static_cast<std::uint32_t>(protozero::pbf_wire_type::length_delimited);
    protozero::add_varint_to_buffer(&head, (number << 3U) | type);
    protozero::add_varint_to_buffer(&head, size);
    return head;
}

}  // namespace

std::string encode(const Request& request) { return wire::encode(request); }

std::string encode(const Response& response) { return wire::encode(response); }

std::string encode_chunk_head(const AssetInfo& asset, std::size_t data_bytes) {
    constexpr std::uint32_t asset_chunk_field = 10;
    constexpr std::uint32_t data_field = 3;
    const std::string chunk =
        wire::encode(AssetChunk{asset.id, asset.size_bytes}) + field_head(data_field, data_bytes);
    return field_head(asset_chunk_field, chunk.size() + data_bytes) + chunk;
}

Result<Request> decode_request(std::string_view bytes) {
    if (bytes.size() > max_request_bytes) {
        return Status{Code::resource_exhausted, "",
                      "the request has " + std::to_string(bytes.size()) +
                          " bytes, and max_request_bytes is " + std::to_string(max_request_bytes)};
    }
    Result<Request> request = wire::decode<Request>(bytes, wire::Unknown::skip);
    if (!request.ok()) {
        return request;
    }
    if (request->inputs.size() > max_inputs_per_request) {
        return too_many("inputs", request->inputs.size(), "max_inputs_per_request",
                        max_inputs_per_request);
    }
    if (request->hash_reports.size() > max_reports_per_request) {
        return too_many("hash_reports", request->hash_reports.size(), "max_reports_per_request",
                        max_reports_per_request);
    }
    if (request->asset_ids.size() > max_assets_per_request) {
        return too_many("asset_ids", request->asset_ids.size(), "max_assets_per_request",
                        max_assets_per_request);
    }
    return request;
}

Result<Response> decode_response(std::string_view bytes) {
    return wire::decode<Response>(bytes, wire::Unknown::skip);
}

Result<Datagram> decode_datagram(std::string_view bytes) {
    return wire::decode<Datagram>(bytes, wire::Unknown::skip);
}

void add_challenge(std::string& datagram, std::uint32_t challenge) {
    datagram += wire::encode(Datagram{.challenge = challenge});
}

DatagramWriter::DatagramWriter(std::uint64_t number, std::uint32_t snapshot_number)
    : bytes_(wire::encode(Datagram{number, snapshot_number})) {}

std::size_t DatagramWriter::room() const {
    constexpr std::size_t head_bytes = 3;
    constexpr std::size_t challenge_bytes = 6;
    return max_datagram_bytes -
           std::min(max_datagram_bytes, bytes_.size() + head_bytes + challenge_bytes);
}

bool DatagramWriter::add(std::string_view response) {
    if (response.size() > room()) {
        return false;
    }
    bytes_ += field_head(Datagram::messages_field, response.size());
    bytes_ += response;
    return true;
}

Status check(const View& view) {
    const auto within = [](double value) { return std::abs(value) <= limits::max_coordinate_m; };
    if (!within(view.radius) || view.radius < 0) {
        return {Code::invalid_argument, "radius", "must be from 0 to 1e9"};
    }
    if (const Position center = view.center.value_or(Position{});
        !within(center.x) || !within(center.y) || !within(center.z)) {
        return {Code::invalid_argument, "center", "must be within 1e9 of 0 on each axis"};
    }
    if (view.bytes_per_s != 0 &&
        (view.bytes_per_s < min_view_bytes_per_s || view.bytes_per_s > max_view_bytes_per_s)) {
        return {Code::invalid_argument, "bytes_per_s",
                "must be from " + std::to_string(min_view_bytes_per_s) + " to " +
                    std::to_string(max_view_bytes_per_s)};
    }
    return {};
}

}  // namespace isostep::play
