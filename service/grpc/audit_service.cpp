#include <algorithm>

#include "audit_calls.hpp"
#include "isostep/room/over_limit.hpp"
#include "isostep/v1/audit_service.grpc.pb.h"
#include "paging.hpp"
#include "services.hpp"
#include "unary.hpp"

namespace isostep::service {
namespace {

using Context = grpc::CallbackServerContext;
using Call = grpc::ServerUnaryReactor;

Status answer(const AuditLog& audit, const v1::GetHashRequest& request,
              v1::GetHashResponse& response) {
    const Result<Hash> hash = audit.hash_at(request.tick());
    if (!hash.ok()) {
        return hash.status().within("tick");
    }
    response.set_tick(request.tick());
    response.set_hash(to_hex(*hash));
    response.set_epoch(audit.epoch());
    return {};
}

/// The first tick of a page, which is held. A token is "EPOCH.TICK".
Result<Tick> page_start(const AuditLog& audit, const v1::ListHashesRequest& request) {
    const std::string& token = request.page_token();
    Tick first = request.has_first_tick() ? request.first_tick() : audit.first_tick();
    if (!token.empty()) {
        const std::size_t dot = token.find('.');
        if (dot == std::string::npos) {
            return bad_page_token();
        }
        const Result<Epoch> epoch = read_page_number(token.substr(0, dot));
        const Result<Tick> tick = read_page_number(token.substr(dot + 1));
        if (!epoch.ok() || !tick.ok()) {
            return bad_page_token();
        }
        if (*epoch != audit.epoch()) {
            return Status{Code::aborted, "page_token", "is from before the world was reset"};
        }
        first = *tick;
    }
    if (const Result<Hash> held = audit.hash_at(first); !held.ok()) {
        return held.status().within(token.empty() ? "first_tick" : "page_token");
    }
    return first;
}

Status answer(const AuditLog& audit, const v1::ListHashesRequest& request,
              v1::ListHashesResponse& response) {
    const Result<std::size_t> size = read_page_size(request.page_size());
    const Result<Tick> first = page_start(audit, request);
    if (!size.ok() || !first.ok()) {
        return size.ok() ? first.status() : size.status();
    }
    const Tick last = request.has_last_tick() ? std::min(request.last_tick(), audit.last_tick())
                                              : audit.last_tick();
    if (last < *first) {
        return {Code::invalid_argument, "last_tick",
                "is before the first tick, " + std::to_string(*first)};
    }
    const std::uint64_t left = last - *first + 1;
    for (std::uint64_t i = 0; i < std::min<std::uint64_t>(left, *size); ++i) {
        v1::TickHash& entry = *response.add_hashes();
        entry.set_tick(*first + i);
        entry.set_hash(to_hex(*audit.hash_at(*first + i)));
    }
    if (left > *size) {
        response.set_next_page_token(std::to_string(audit.epoch()) + "." +
                                     std::to_string(*first + *size));
    }
    response.set_epoch(audit.epoch());
    return {};
}

/// So that the world's next step waits for no more than a few milliseconds.
constexpr int max_checked_hashes = 262'144;

Result<Hash> read_hash(const std::string& text) {
    const std::optional<Hash> hash = from_hex(text);
    if (!hash) {
        return Status{Code::invalid_argument, "hash", "must be 16 hex digits"};
    }
    return *hash;
}

Status answer(const AuditLog& audit, const v1::CheckHashesRequest& request,
              v1::CheckHashesResponse& response) {
    if (request.hashes_size() > max_checked_hashes) {
        return over_limit("hashes", "are too many", "max_checked_hashes", max_checked_hashes);
    }
    std::optional<Tick> first;
    std::size_t index = 0;
    for (const v1::TickHash& each : request.hashes()) {
        const Result<Hash> theirs = read_hash(each.hash());
        const Result<Hash> own = audit.hash_at(each.tick());
        if (!theirs.ok() || !own.ok()) {
            return (theirs.ok() ? own.status().within("tick") : theirs.status())
                .within("hashes", index);
        }
        if (*own != *theirs) {
            response.set_differing_count(response.differing_count() + 1);
            first = std::min(each.tick(), first.value_or(each.tick()));
        }
        ++index;
    }
    if (first) {
        response.mutable_first_differing()->set_tick(*first);
        response.mutable_first_differing()->set_hash(to_hex(*audit.hash_at(*first)));
    }
    for (const v1::TickHash& each : request.hashes()) {
        if (!first || each.tick() < *first) {
            response.set_last_agreed_tick(std::max(response.last_agreed_tick(), each.tick()));
        }
    }
    response.set_epoch(audit.epoch());
    return {};
}

class AuditService final : public v1::AuditService::CallbackService {
public:
    AuditService(Host& host, Shelf& shelf) : host_(host), shelf_(shelf) {}

    Call* GetHash(Context* context, const v1::GetHashRequest* request,
                  v1::GetHashResponse* response) override {
        return between_steps(context, request, response);
    }

    Call* ListHashes(Context* context, const v1::ListHashesRequest* request,
                     v1::ListHashesResponse* response) override {
        return between_steps(context, request, response);
    }

    Call* CheckHashes(Context* context, const v1::CheckHashesRequest* request,
                      v1::CheckHashesResponse* response) override {
        return between_steps(context, request, response);
    }

    Call* GetHashTree(Context* /*context*/, const v1::GetHashTreeRequest* request,
                      v1::GetHashTreeResponse* response) override {
        return start_call(host_, *request, *response);
    }

    Call* DiffSnapshot(Context* /*context*/, const v1::DiffSnapshotRequest* request,
                       v1::DiffSnapshotResponse* response) override {
        return start_call(host_, *request, *response);
    }

    Call* ListDesyncs(Context* context, const v1::ListDesyncsRequest* request,
                      v1::ListDesyncsResponse* response) override {
        return answer_on_pool(host_, context, [this, request, response] {
            return list_desyncs(host_, *request, *response);
        });
    }

    Call* GetDesync(Context* context, const v1::GetDesyncRequest* request,
                    v1::GetDesyncResponse* response) override {
        return answer_on_pool(host_, context, [this, request, response] {
            return get_desync(host_, *request, *response);
        });
    }

    grpc::ServerWriteReactor<v1::WatchDesyncsResponse>* WatchDesyncs(
        Context* context, const v1::WatchDesyncsRequest* request) override {
        return start_watch(host_, context, *request);
    }

    grpc::ServerWriteReactor<v1::DownloadRecordingResponse>* DownloadRecording(
        Context* context, const v1::DownloadRecordingRequest* request) override {
        return start_download(host_, context, *request);
    }

    grpc::ServerWriteReactor<v1::ReadClipResponse>* ReadClip(
        Context* context, const v1::ReadClipRequest* request) override {
        return start_read(host_, shelf_, context, *request);
    }

    Call* ListRecordings(Context* context, const v1::ListRecordingsRequest* /*request*/,
                         v1::ListRecordingsResponse* response) override {
        return answer_on_pool(host_, context, [this, response] {
            list_recordings(shelf_, *response);
            return Status{};
        });
    }

private:
    template <class Request, class Response>
    Call* between_steps(Context* context, const Request* request, Response* response) {
        return answer_on_pool(host_, context, [this, request, response] {
            const auto world = find_world(host_, request->world_id());
            if (!world.ok()) {
                return world.status();
            }
            return (*world)->read([&](const World* /*world*/, const AuditLog& audit) {
                return answer(audit, *request, *response);
            });
        });
    }

    Host& host_;
    Shelf& shelf_;
};

}  // namespace

std::unique_ptr<grpc::Service> make_audit_service(const Premises& premises) {
    return std::make_unique<AuditService>(premises.host, premises.shelf);
}

}  // namespace isostep::service
