#include "isostep/play_messages.hpp"

#include "isostep/wire.hpp"

namespace isostep::play {
namespace {

Status too_many(const char* field, std::size_t count, const char* limit_name, std::size_t limit) {
    return {Code::resource_exhausted, field,
            "has " + std::to_string(count) + " elements, and " + limit_name + " is " +
                std::to_string(limit)};
}

}  // namespace

std::string encode(const Request& request) { return wire::encode(request); }

std::string encode(const Response& response) { return wire::encode(response); }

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
    return request;
}

Result<Response> decode_response(std::string_view bytes) {
    return wire::decode<Response>(bytes, wire::Unknown::skip);
}

}  // namespace isostep::play
