// What the backend's calls share.
#pragma once

#include "channel.hpp"
#include "isostep/backend.hpp"
#include "isostep/v1/audit_service.grpc.pb.h"
#include "isostep/v1/world_service.grpc.pb.h"

namespace isostep {

using Worlds = v1::WorldService::Stub;
using Audit = v1::AuditService::Stub;

template <class Request>
Request request_for(const std::string& world_id) {
    Request request;
    request.set_world_id(world_id);
    return request;
}

struct Backend::Stubs {
    static constexpr std::size_t max_reply_bytes = std::size_t{256} << 20U;

    std::string address;
    Credentials credentials;
    std::chrono::milliseconds timeout;
    std::shared_ptr<grpc::Channel> channel = open_channel(address, credentials, max_reply_bytes);
    Worlds worlds{channel};
    Audit audit{channel};

    [[nodiscard]] std::unique_ptr<grpc::ClientContext> new_context() const {
        auto context = std::make_unique<grpc::ClientContext>();
        context->set_deadline(std::chrono::system_clock::now() + timeout);
        show_token(credentials, *context);
        return context;
    }

    [[nodiscard]] Status failure(const grpc::Status& status) const {
        const Status own = check(credentials);
        return own.ok() ? to_status(status, address) : own.within("credentials");
    }

    template <class Stub, class Request, class Reply>
    Result<Reply> call(Stub& stub,
                       grpc::Status (Stub::*method)(grpc::ClientContext*, const Request&, Reply*),
                       const Request& request) const {
        Reply reply;
        const grpc::Status status = (stub.*method)(new_context().get(), request, &reply);
        if (!status.ok()) {
            return failure(status);
        }
        return reply;
    }

    /// The elements of every page.
    template <class T, class Stub, class Request, class Page, class Elements, class Read>
    Result<std::vector<T>> list(Stub& stub,
                                grpc::Status (Stub::*method)(grpc::ClientContext*, const Request&,
                                                             Page*),
                                std::type_identity_t<Request> request, const Elements& elements_of,
                                const Read& read_one) const {
        std::vector<T> all;
        do {
            const Result<Page> page = call(stub, method, request);
            if (!page.ok()) {
                return page.status();
            }
            for (const auto& each : elements_of(*page)) {
                Result<T> element = read_one(each);
                if (!element.ok()) {
                    return element.status();
                }
                all.push_back(*std::move(element));
            }
            request.set_page_token(page->next_page_token());
        } while (!request.page_token().empty());
        return all;
    }

    /// The `data` of a stream's pieces, joined.
    template <class Stub, class Request, class Piece>
    Result<std::string> download(Stub& stub,
                                 std::unique_ptr<grpc::ClientReader<Piece>> (Stub::*method)(
                                     grpc::ClientContext*, const Request&),
                                 const Request& request) const {
        const auto context = new_context();
        const auto reader = (stub.*method)(context.get(), request);
        std::string bytes;
        for (Piece piece; reader->Read(&piece);) {
            bytes += piece.data();
        }
        if (const grpc::Status status = reader->Finish(); !status.ok()) {
            return failure(status);
        }
        return bytes;
    }
};

}  // namespace isostep
