#include "isostep/backend.hpp"

#include <charconv>

#include "channel.hpp"
#include "isostep/v1/audit_service.grpc.pb.h"
#include "isostep/v1/world_service.grpc.pb.h"

namespace isostep {
namespace {

using Worlds = v1::WorldService::Stub;
using Audit = v1::AuditService::Stub;

constexpr std::size_t max_reply_bytes = std::size_t{4} << 20U;

template <class Request>
Request request_for(const std::string& world_id) {
    Request request;
    request.set_world_id(world_id);
    return request;
}

Result<Hash> from_hex(const std::string& text) {
    Hash hash = 0;
    std::from_chars(text.data(), text.data() + text.size(), hash, 16);
    if (to_hex(hash) != text) {
        return Status{Code::data_loss, "hash", "is not 16 hex digits in the server's reply"};
    }
    return hash;
}

template <class Reply>
Result<Hash> hash_of(const Result<Reply>& reply) {
    return reply.ok() ? from_hex(reply->hash()) : reply.status();
}

}  // namespace

struct Backend::Stubs {
    std::string address;
    std::chrono::milliseconds timeout;
    std::shared_ptr<grpc::Channel> channel = open_channel(address, max_reply_bytes);
    Worlds worlds{channel};
    Audit audit{channel};

    template <class Stub, class Request, class Reply>
    Result<Reply> call(Stub& stub,
                       grpc::Status (Stub::*method)(grpc::ClientContext*, const Request&, Reply*),
                       const Request& request) const {
        grpc::ClientContext context;
        context.set_deadline(std::chrono::system_clock::now() + timeout);
        Reply reply;
        if (const grpc::Status status = (stub.*method)(&context, request, &reply); !status.ok()) {
            return to_status(status, address);
        }
        return reply;
    }
};

Backend::Backend(const std::string& address, std::chrono::milliseconds timeout)
    : stubs_(new Stubs{address, timeout}) {}

Backend::~Backend() = default;

Status Backend::create_world(const std::string& world_id, const Scene& scene,
                             const WorldClock& clock) const {
    auto request = request_for<v1::CreateWorldRequest>(world_id);
    if (!request.mutable_scene()->ParseFromString(encode_scene(scene))) {
        return {Code::invalid_argument, "scene", "has a name that is not UTF-8 text"};
    }
    request.set_clock(static_cast<v1::Clock>(clock.clock));
    request.set_strict_timeout_ms(clock.strict_timeout_ms);
    request.set_paused(clock.paused);
    return stubs_->call(stubs_->worlds, &Worlds::CreateWorld, request).status();
}

Status Backend::resume_world(const std::string& world_id) const {
    const auto request = request_for<v1::ResumeWorldRequest>(world_id);
    return stubs_->call(stubs_->worlds, &Worlds::ResumeWorld, request).status();
}

Status Backend::destroy_world(const std::string& world_id) const {
    const auto request = request_for<v1::DestroyWorldRequest>(world_id);
    return stubs_->call(stubs_->worlds, &Worlds::DestroyWorld, request).status();
}

Result<Hash> Backend::step_world(const std::string& world_id, Tick ticks) const {
    auto request = request_for<v1::StepWorldRequest>(world_id);
    request.set_ticks(ticks);
    return hash_of(stubs_->call(stubs_->worlds, &Worlds::StepWorld, request));
}

Result<Hash> Backend::hash_at(const std::string& world_id, Tick tick) const {
    auto request = request_for<v1::GetHashRequest>(world_id);
    request.set_tick(tick);
    return hash_of(stubs_->call(stubs_->audit, &Audit::GetHash, request));
}

Result<std::vector<AuditedDesync>> Backend::desyncs(const std::string& world_id) const {
    auto request = request_for<v1::ListDesyncsRequest>(world_id);
    std::vector<AuditedDesync> all;
    do {
        const auto page = stubs_->call(stubs_->audit, &Audit::ListDesyncs, request);
        if (!page.ok()) {
            return page.status();
        }
        for (const v1::Desync& each : page->desyncs()) {
            const Result<Hash> server = from_hex(each.server_hash());
            const Result<Hash> client = from_hex(each.client_hash());
            if (!server.ok() || !client.ok()) {
                return (server.ok() ? client : server).status().within("desyncs", all.size());
            }
            all.push_back({each.seat_id(), each.epoch(), each.tick(), each.last_agreed_tick(),
                           *server, *client});
        }
        request.set_page_token(page->next_page_token());
    } while (!request.page_token().empty());
    return all;
}

}  // namespace isostep
