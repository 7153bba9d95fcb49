// The least role for each call. A call that is not listed here is not served.
#include "guard.hpp"

#include <utility>

#include "isostep/v1/audit_service.grpc.pb.h"
#include "isostep/v1/world_service.grpc.pb.h"
#include "services.hpp"
#include "unary.hpp"

namespace isostep::service {
namespace {

using Context = grpc::CallbackServerContext;

template <class Reactor>
class Refusal final : public Reactor {
public:
    explicit Refusal(const Status& status) { this->Finish(to_grpc(status)); }
    void OnDone() override { delete this; }  // NOLINT(readability-identifier-naming): gRPC's name.
};

template <class Service>
class Guarded : public Service {
public:
    Guarded(std::unique_ptr<grpc::Service> inner, Gate& gate, Meters& meters)
        : inner_(std::move(inner)), gate_(gate), meters_(meters) {}

protected:
    // gRPC does not free a reactor before it has been returned.
    template <class Call,
              class Reactor = std::remove_pointer_t<std::invoke_result_t<Call, Service&>>>
    Reactor* pass(Role least, Context* context, const Call& call) {
        ++meters_.calls;
        const Result<Grant> grant = admit(gate_, *context);
        if (const Status status = grant.ok() ? check_role(*grant, least) : grant.status();
            !status.ok()) {
            ++meters_.refused_calls;
            return new Refusal<Reactor>(status);
        }
        Reactor* const reactor = call(static_cast<Service&>(*inner_));
        if (auto* const stream = gate_.is_open() ? nullptr : dynamic_cast<Expiring*>(reactor)) {
            stream->expire_after(time_left(*grant));
        }
        return reactor;
    }

private:
    std::unique_ptr<grpc::Service> inner_;
    Gate& gate_;
    Meters& meters_;
};

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names.
#define ISOSTEP_UNARY(Name, least)                                                        \
    grpc::ServerUnaryReactor* Name(Context* context, const v1::Name##Request* request,    \
                                   v1::Name##Response* response) override {               \
        return pass(Role::least, context,                                                 \
                    [=](auto& inner) { return inner.Name(context, request, response); }); \
    }
#define ISOSTEP_DOWNLOAD(Name, least)                                           \
    grpc::ServerWriteReactor<v1::Name##Response>* Name(                         \
        Context* context, const v1::Name##Request* request) override {          \
        return pass(Role::least, context,                                       \
                    [=](auto& inner) { return inner.Name(context, request); }); \
    }
#define ISOSTEP_UPLOAD(Name, least)                                                           \
    grpc::ServerReadReactor<v1::Name##Request>* Name(Context* context,                        \
                                                     v1::Name##Response* response) override { \
        return pass(Role::least, context,                                                     \
                    [=](auto& inner) { return inner.Name(context, response); });              \
    }
// NOLINTEND(bugprone-macro-parentheses)

class GuardedWorlds final : public Guarded<v1::WorldService::CallbackService> {
public:
    using Guarded::Guarded;

    ISOSTEP_UNARY(MoveWorld, admin)
    ISOSTEP_UNARY(ReceiveWorld, admin)
    ISOSTEP_UNARY(SettleMove, admin)
    ISOSTEP_UNARY(Drain, admin)

    grpc::ServerUnaryReactor* ResumeWorld(Context* context, const v1::ResumeWorldRequest* request,
                                          v1::ResumeWorldResponse* response) override {
        return pass(request->take_ownership() ? Role::admin : Role::backend, context,
                    [=](auto& inner) { return inner.ResumeWorld(context, request, response); });
    }

    ISOSTEP_UNARY(CreateWorld, backend)
    ISOSTEP_UNARY(ForkWorld, backend)
    ISOSTEP_UNARY(PauseWorld, backend)
    ISOSTEP_UNARY(FinishWorld, backend)
    ISOSTEP_UNARY(DestroyWorld, backend)
    ISOSTEP_UNARY(ApplyCommands, backend)
    ISOSTEP_UNARY(StepWorld, backend)
    ISOSTEP_UNARY(BatchStepWorlds, backend)
    ISOSTEP_UNARY(ReserveSeat, backend)
    ISOSTEP_UNARY(KickSeat, backend)
    ISOSTEP_UNARY(SendGameMessage, backend)
    ISOSTEP_UNARY(DeleteAsset, backend)
    ISOSTEP_UPLOAD(UploadAsset, backend)

    ISOSTEP_UNARY(GetWorld, auditor)
    ISOSTEP_UNARY(ListWorlds, auditor)
    ISOSTEP_UNARY(ReadWorld, auditor)
    ISOSTEP_UNARY(QueryWorld, auditor)
    ISOSTEP_UNARY(ListSeats, auditor)
    ISOSTEP_UNARY(GetAsset, auditor)
    ISOSTEP_UNARY(ListAssets, auditor)
    ISOSTEP_DOWNLOAD(GetSnapshot, auditor)
    ISOSTEP_DOWNLOAD(WatchWorld, auditor)
    ISOSTEP_DOWNLOAD(DownloadAsset, auditor)
};

class GuardedAudit final : public Guarded<v1::AuditService::CallbackService> {
public:
    using Guarded::Guarded;

    ISOSTEP_UNARY(GetHash, auditor)
    ISOSTEP_UNARY(ListHashes, auditor)
    ISOSTEP_UNARY(CheckHashes, auditor)
    ISOSTEP_UNARY(GetHashTree, auditor)
    ISOSTEP_UNARY(DiffSnapshot, auditor)
    ISOSTEP_UNARY(ListDesyncs, auditor)
    ISOSTEP_UNARY(GetDesync, auditor)
    ISOSTEP_UNARY(ListRecordings, auditor)
    ISOSTEP_DOWNLOAD(ReadClip, auditor)
    ISOSTEP_DOWNLOAD(WatchDesyncs, auditor)
    ISOSTEP_DOWNLOAD(DownloadRecording, auditor)
};

using Headers = std::multimap<grpc::string_ref, grpc::string_ref>;

std::string_view header(const Headers& headers, const char* name) {
    const auto found = headers.find(name);
    return found == headers.end() ? std::string_view()
                                  : std::string_view(found->second.data(), found->second.size());
}

std::string token_in(const Headers& headers) {
    return bearer_token(header(headers, "authorization"));
}

class Screen final : public grpc::AuthMetadataProcessor {
public:
    Screen(Gate& gate, Meters& meters) : gate_(gate), meters_(meters) {}

    [[nodiscard]] bool IsBlocking() const override { return false; }

    grpc::Status Process(const InputMetadata& headers, grpc::AuthContext* /*context*/,
                         OutputMetadata* /*consumed*/, OutputMetadata* /*response*/) override {
        // Neither parses a request with Protobuf's classes, and each answers for itself.
        const std::string_view path = header(headers, ":path");
        if (path == play::method_name || path.starts_with("/grpc.health.v1.Health/")) {
            return grpc::Status::OK;
        }
        const Status status = gate_.screen(token_in(headers), path, steady_now());
        if (!status.ok()) {
            ++meters_.calls;
            ++meters_.refused_calls;
        }
        return to_grpc(status);
    }

private:
    Gate& gate_;
    Meters& meters_;
};

}  // namespace

Result<Grant> admit(Gate& gate, const grpc::CallbackServerContext& context) {
    return gate.admit(token_in(context.client_metadata()), steady_now());
}

std::shared_ptr<grpc::AuthMetadataProcessor> make_screen(Gate& gate, Meters& meters) {
    return std::make_shared<Screen>(gate, meters);
}

std::vector<std::unique_ptr<grpc::Service>> make_services(const Premises& premises) {
    Meters& meters = premises.host.meters();
    std::vector<std::unique_ptr<grpc::Service>> services;
    services.push_back(
        std::make_unique<GuardedWorlds>(make_world_service(premises), premises.gate, meters));
    services.push_back(
        std::make_unique<GuardedAudit>(make_audit_service(premises), premises.gate, meters));
    // What its token allows depends on its first message, so it checks that itself.
    services.push_back(make_play_service(premises));
    return services;
}

}  // namespace isostep::service
