#include <algorithm>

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

void write(const Desync& desync, v1::Desync& out) {
    out.set_number(desync.number);
    out.set_client_id(desync.client);
    out.set_seat_id(desync.seat);
    out.set_epoch(desync.notice.epoch);
    out.set_tick(desync.notice.tick);
    out.set_last_agreed_tick(desync.notice.last_agreed_tick);
    out.set_server_hash(to_hex(desync.notice.server_hash));
    out.set_client_hash(to_hex(desync.notice.client_hash));
}

/// A token is the number of the page's first desync.
Status answer(const AuditLog& audit, const v1::ListDesyncsRequest& request,
              v1::ListDesyncsResponse& response) {
    const Result<std::size_t> size = read_page_size(request.page_size());
    const Result<std::uint64_t> first =
        request.page_token().empty() ? std::uint64_t{1} : read_page_number(request.page_token());
    if (!size.ok() || !first.ok()) {
        return size.ok() ? first.status() : size.status();
    }
    for (const Desync& desync : audit.desyncs()) {
        if (static_cast<std::size_t>(response.desyncs_size()) == *size) {
            response.set_next_page_token(std::to_string(desync.number));
            break;
        }
        if (desync.number >= *first) {
            write(desync, *response.add_desyncs());
        }
    }
    response.set_total_size(audit.desync_count());
    return {};
}

class AuditService final : public v1::AuditService::CallbackService {
public:
    explicit AuditService(Host& host) : host_(host) {}

    Call* GetHash(Context* context, const v1::GetHashRequest* request,
                  v1::GetHashResponse* response) override {
        return between_steps(context, request, response);
    }

    Call* ListHashes(Context* context, const v1::ListHashesRequest* request,
                     v1::ListHashesResponse* response) override {
        return between_steps(context, request, response);
    }

    Call* ListDesyncs(Context* context, const v1::ListDesyncsRequest* request,
                      v1::ListDesyncsResponse* response) override {
        return between_steps(context, request, response);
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
};

}  // namespace

std::unique_ptr<grpc::Service> make_audit_service(Host& host) {
    return std::make_unique<AuditService>(host);
}

}  // namespace isostep::service
