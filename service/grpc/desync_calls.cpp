// ListDesyncs, GetDesync and WatchDesyncs.
#include <stdexcept>
#include <utility>

#include "audit_calls.hpp"
#include "out_stream.hpp"
#include "paging.hpp"

namespace isostep::service {

void convert(const DesyncReport& report, v1::Desync& out) {
    if (!out.ParseFromString(encode(report))) {
        throw std::logic_error("a report does not fit its message");
    }
}

namespace {

Status check_filter(const std::string& world_id) {
    return world_id.empty() ? Status{} : check_world_id(world_id).within("world_id");
}

class DesyncStream final : public WriteStream<v1::WatchDesyncsResponse>, public DesyncWatcher {
public:
    DesyncStream(Host& host, grpc::CallbackServerContext* context, std::string world_id)
        : WriteStream(host, context), registry_(host.desyncs()), world_id_(std::move(world_id)) {}

    // The headers go first, since a write would send them too.
    void start() {
        own_self();
        if (const Status status = check_filter(world_id_); !status.ok()) {
            close(status);
            return;
        }
        StartSendInitialMetadata();
        registry_.watch(std::static_pointer_cast<DesyncStream>(shared_from_this()));
    }

    Status observe(const DesyncReport& report) override {
        if (!world_id_.empty() && report.world_id != world_id_) {
            return {};
        }
        v1::WatchDesyncsResponse message;
        convert(report, *message.mutable_desync());
        const std::size_t size = message.SpaceUsedLong();
        return write(std::move(message), size);
    }

    void close(const Status& status) override { end(to_grpc(status)); }

private:
    void on_done() override { registry_.unwatch(this); }

    DesyncRegistry& registry_;
    std::string world_id_;
};

}  // namespace

// A token is the number of the page's first desync.
Status list_desyncs(Host& host, const v1::ListDesyncsRequest& request,
                    v1::ListDesyncsResponse& response) {
    const Result<std::size_t> size = read_page_size(request.page_size());
    const Result<std::uint64_t> first =
        request.page_token().empty() ? std::uint64_t{1} : read_page_number(request.page_token());
    for (const Status& status : {check_filter(request.world_id()), size.status(), first.status()}) {
        if (!status.ok()) {
            return status;
        }
    }
    const DesyncRegistry::Page page = host.desyncs().list(request.world_id(), *first, *size);
    for (const DesyncReport& report : page.reports) {
        convert(report, *response.add_desyncs());
    }
    response.set_next_page_token(page.next_number == 0 ? "" : std::to_string(page.next_number));
    response.set_total_size(page.total);
    return page.total == 0 && !request.world_id().empty()
               ? find_world(host, request.world_id()).status()
               : Status{};
}

Status get_desync(Host& host, const v1::GetDesyncRequest& request,
                  v1::GetDesyncResponse& response) {
    const Result<DesyncRegistry::Entry> entry = host.desyncs().find(request.number());
    if (entry.ok()) {
        convert(entry->report, *response.mutable_desync());
    }
    return entry.status().within("number");
}

grpc::ServerWriteReactor<v1::WatchDesyncsResponse>* start_watch(
    Host& host, grpc::CallbackServerContext* context, const v1::WatchDesyncsRequest& request) {
    const auto stream = std::make_shared<DesyncStream>(host, context, request.world_id());
    stream->start();
    return stream.get();
}

}  // namespace isostep::service
