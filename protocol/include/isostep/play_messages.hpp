// The messages of a play stream as plain data, for the room and the session, which carry no
// libprotobuf. proto/isostep/v1/play_service.proto says what each means and when it is sent.
#pragma once

#include <string>
#include <string_view>

#include "isostep/play_requests.hpp"
#include "isostep/play_responses.hpp"

namespace isostep::play {

std::string encode(const Request& request);
std::string encode(const Response& response);
/// The encoded `Response` of an `AssetChunk`, up to where its `data_bytes` of data begin. A
/// transport can send those from the asset itself.
std::string encode_chunk_head(const AssetInfo& asset, std::size_t data_bytes);

/// Skips unknown fields, and refuses a request beyond the limits above. Values are left to the
/// room.
Result<Request> decode_request(std::string_view bytes);
/// Skips unknown fields.
Result<Response> decode_response(std::string_view bytes);
Result<Datagram> decode_datagram(std::string_view bytes);

/// Sets the challenge of what a `DatagramWriter` built, which leaves room for that.
void add_challenge(std::string& datagram, std::uint32_t challenge);

/// Builds an encoded `Datagram` from responses that are encoded already.
class DatagramWriter {
public:
    DatagramWriter(std::uint64_t number, std::uint32_t snapshot_number);

    /// The size of the largest response that still fits.
    [[nodiscard]] std::size_t room() const;
    /// Returns whether it fitted.
    bool add(std::string_view response);
    [[nodiscard]] const std::string& bytes() const { return bytes_; }

private:
    std::string bytes_;
};

}  // namespace isostep::play
