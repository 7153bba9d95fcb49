// A play stream over gRPC.
#include <grpcpp/generic/generic_stub.h>

#include <cstdint>
#include <functional>
#include <utility>
#include <vector>

#include "channel.hpp"
#include "isostep/play_messages.hpp"
#include "play_stream.hpp"

namespace isostep {
namespace {

/// The state of one direction.
enum class Lane : std::uint8_t {
    busy,
    /// A message has been read, or one may be written.
    ready,
    closed,
};

/// The tag of each operation in the queue is the address of one of these.
using Completion = std::function<void(bool ok)>;

/// On gRPC's monotonic clock, so that setting the time of day moves no deadline.
gpr_timespec to_timespec(Time deadline) {
    if (deadline == Time::max()) {
        return gpr_inf_future(GPR_CLOCK_MONOTONIC);
    }
    const Time now = deadline == Time::min() ? deadline : steady_time();
    if (deadline <= now) {
        return gpr_time_0(GPR_CLOCK_MONOTONIC);
    }
    const auto wait = std::chrono::ceil<std::chrono::microseconds>(deadline - now);
    return gpr_time_add(gpr_now(GPR_CLOCK_MONOTONIC),
                        gpr_time_from_micros(wait.count(), GPR_TIMESPAN));
}

struct Queue final : StreamQueue {
    Queue() = default;
    Queue(const Queue&) = delete;
    Queue& operator=(const Queue&) = delete;
    ~Queue() override {
        queue.Shutdown();
        while (Queue::complete(Time::max())) {
        }
    }

    bool complete(Time deadline) override {
        void* tag = nullptr;
        bool ok = false;
        if (queue.AsyncNext(&tag, &ok, to_timespec(deadline)) != grpc::CompletionQueue::GOT_EVENT) {
            return false;
        }
        (*static_cast<Completion*>(tag))(ok);
        return true;
    }

    grpc::CompletionQueue queue;
};

grpc::CompletionQueue& queue_of(Poller& poller) {
    if (!poller.streams) {
        poller.streams = std::make_unique<Queue>();
    }
    return static_cast<Queue&>(*poller.streams).queue;
}

struct Call {
    Call(const PollerSlot& its_slot, std::string its_address)
        : slot(its_slot), address(std::move(its_address)) {}

    const PollerSlot& slot;
    std::string address;
    grpc::ClientContext context;
    std::unique_ptr<grpc::GenericClientAsyncReaderWriter> stream;

    Lane reading = Lane::busy;
    /// Starting the call counts as its first write.
    Lane writing = Lane::busy;
    bool writes_done = false;
    bool finished = false;
    grpc::ByteBuffer incoming;
    grpc::Status status;

    Completion on_read = [this](bool ok) {
        reading = ok ? Lane::ready : Lane::closed;
        if (!ok) {
            stream->Finish(&status, &on_finished);
        }
        slot.note_news();
    };
    Completion on_written = [this](bool ok) {
        writing = ok && !writes_done ? Lane::ready : Lane::closed;
        slot.note_news();
    };
    Completion on_finished = [this](bool /*ok*/) {
        finished = true;
        slot.note_news();
    };

    void read() {
        reading = Lane::busy;
        stream->Read(&incoming, &on_read);
    }

    [[nodiscard]] bool has_operation_out() const {
        return reading == Lane::busy || writing == Lane::busy ||
               (reading == Lane::closed && !finished);
    }
};

class GrpcStream final : public PlayStream {
public:
    explicit GrpcStream(const StreamOptions& options);
    GrpcStream(const GrpcStream&) = delete;
    GrpcStream& operator=(const GrpcStream&) = delete;
    ~GrpcStream() override;

    [[nodiscard]] bool has_message() const override;
    std::string take_message() override;
    [[nodiscard]] bool can_write() const override;
    void write(const std::string& bytes) override;
    void close_writing() override;
    [[nodiscard]] std::string peer_host() const override;
    [[nodiscard]] std::optional<Status> outcome() const override;

private:
    Call call_;
};

GrpcStream::GrpcStream(const StreamOptions& options) : call_(options.slot, options.address) {
    show_token(options.credentials, call_.context);
    grpc::GenericStub stub(
        open_channel(options.address, options.credentials, options.max_message_bytes));
    call_.stream =
        stub.PrepareCall(&call_.context, play::method_name, &queue_of(*options.slot.poller));
    call_.stream->StartCall(&call_.on_written);
    call_.read();
}

// gRPC writes into the call's members until each operation has come back out of the queue.
GrpcStream::~GrpcStream() {
    call_.context.TryCancel();
    while (call_.has_operation_out()) {
        call_.slot.poller->streams->complete(Time::max());
    }
}

bool GrpcStream::has_message() const { return call_.reading == Lane::ready; }

std::string GrpcStream::take_message() {
    std::vector<grpc::Slice> slices;
    std::string bytes;
    if (call_.incoming.Dump(&slices).ok()) {
        for (const grpc::Slice& slice : slices) {
            bytes.append(reinterpret_cast<const char*>(slice.begin()), slice.size());
        }
    }
    call_.incoming.Clear();
    call_.read();
    return bytes;
}

bool GrpcStream::can_write() const {
    return call_.writing == Lane::ready && call_.reading != Lane::closed;
}

void GrpcStream::write(const std::string& bytes) {
    const grpc::Slice slice(bytes);
    call_.writing = Lane::busy;
    call_.stream->Write(grpc::ByteBuffer(&slice, 1), &call_.on_written);
}

void GrpcStream::close_writing() {
    call_.writing = Lane::busy;
    call_.writes_done = true;
    call_.stream->WritesDone(&call_.on_written);
}

// gRPC gives a URI, such as ipv4:127.0.0.1:50051 or ipv6:%5B::1%5D:50051.
std::string GrpcStream::peer_host() const {
    const std::string peer = call_.context.peer();
    const std::size_t first = peer.find(':') + 1;
    std::string host = peer.substr(first, peer.rfind(':') - first);
    for (const std::string_view bracket : {"%5B", "%5D", "[", "]"}) {
        if (const std::size_t at = host.find(bracket); at != std::string::npos) {
            host.erase(at, bracket.size());
        }
    }
    return host;
}

std::optional<Status> GrpcStream::outcome() const {
    if (!call_.finished) {
        return std::nullopt;
    }
    return to_status(call_.status, call_.address);
}

std::unique_ptr<PlayStream> open_stream(const StreamOptions& options) {
    return std::make_unique<GrpcStream>(options);
}

}  // namespace

std::unique_ptr<PlayStream> (*const open_grpc_stream)(const StreamOptions&) = open_stream;

}  // namespace isostep
