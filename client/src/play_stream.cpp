#include "play_stream.hpp"

#include <grpcpp/generic/generic_stub.h>

#include <cstdint>
#include <vector>

#include "channel.hpp"
#include "isostep/play_messages.hpp"

namespace isostep {
namespace {

/// The state of one direction. Its address is the tag of that direction's operation.
enum class Slot : std::uint8_t {
    busy,
    /// A message has been read, or one may be written.
    ready,
    closed,
};

/// On gRPC's monotonic clock, so that setting the time of day moves no deadline.
gpr_timespec to_timespec(PlayStream::Deadline deadline) {
    const auto now = std::chrono::steady_clock::now();
    if (deadline <= now) {
        return gpr_time_0(GPR_CLOCK_MONOTONIC);
    }
    const auto wait = std::chrono::ceil<std::chrono::microseconds>(deadline - now);
    return gpr_time_add(gpr_now(GPR_CLOCK_MONOTONIC),
                        gpr_time_from_micros(wait.count(), GPR_TIMESPAN));
}

}  // namespace

struct PlayStream::Call {
    std::string address;
    grpc::CompletionQueue queue;
    grpc::ClientContext context;
    std::unique_ptr<grpc::GenericClientAsyncReaderWriter> stream;

    Slot reading = Slot::busy;
    /// Starting the call counts as its first write.
    Slot writing = Slot::busy;
    bool writes_done = false;
    bool finished = false;
    grpc::ByteBuffer incoming;
    grpc::Status status;

    void read() {
        reading = Slot::busy;
        stream->Read(&incoming, &reading);
    }

    void complete(void* tag, bool ok) {
        if (tag == &writing) {
            writing = ok && !writes_done ? Slot::ready : Slot::closed;
        } else if (tag == &finished) {
            finished = true;
        } else if (ok) {
            reading = Slot::ready;
        } else {
            reading = Slot::closed;
            stream->Finish(&status, &finished);
        }
    }
};

PlayStream::PlayStream(const std::string& address, const Credentials& credentials,
                       std::size_t max_message_bytes)
    : call_(std::make_unique<Call>()) {
    call_->address = address;
    show_token(credentials, call_->context);
    grpc::GenericStub stub(open_channel(address, credentials, max_message_bytes));
    call_->stream = stub.PrepareCall(&call_->context, play::method_name, &call_->queue);
    call_->stream->StartCall(&call_->writing);
    call_->read();
}

// gRPC writes into the call's members until each operation has come back out of the queue.
PlayStream::~PlayStream() {
    call_->context.TryCancel();
    call_->queue.Shutdown();
    void* tag = nullptr;
    bool ok = false;
    while (call_->queue.Next(&tag, &ok)) {
    }
}

bool PlayStream::wait(Deadline deadline) {
    void* tag = nullptr;
    bool ok = false;
    if (call_->queue.AsyncNext(&tag, &ok, to_timespec(deadline)) !=
        grpc::CompletionQueue::GOT_EVENT) {
        return false;
    }
    call_->complete(tag, ok);
    return true;
}

bool PlayStream::has_message() const { return call_->reading == Slot::ready; }

std::string PlayStream::take_message() {
    std::vector<grpc::Slice> slices;
    std::string bytes;
    if (call_->incoming.Dump(&slices).ok()) {
        for (const grpc::Slice& slice : slices) {
            bytes.append(reinterpret_cast<const char*>(slice.begin()), slice.size());
        }
    }
    call_->incoming.Clear();
    call_->read();
    return bytes;
}

bool PlayStream::can_write() const {
    return call_->writing == Slot::ready && call_->reading != Slot::closed;
}

void PlayStream::write(const std::string& bytes) {
    const grpc::Slice slice(bytes);
    call_->writing = Slot::busy;
    call_->stream->Write(grpc::ByteBuffer(&slice, 1), &call_->writing);
}

void PlayStream::close_writing() {
    call_->writing = Slot::busy;
    call_->writes_done = true;
    call_->stream->WritesDone(&call_->writing);
}

// gRPC gives a URI, such as ipv4:127.0.0.1:50051 or ipv6:%5B::1%5D:50051.
std::string PlayStream::peer_host() const {
    const std::string peer = call_->context.peer();
    const std::size_t first = peer.find(':') + 1;
    std::string host = peer.substr(first, peer.rfind(':') - first);
    for (const std::string_view bracket : {"%5B", "%5D", "[", "]"}) {
        if (const std::size_t at = host.find(bracket); at != std::string::npos) {
            host.erase(at, bracket.size());
        }
    }
    return host;
}

std::optional<Status> PlayStream::outcome() const {
    if (!call_->finished) {
        return std::nullopt;
    }
    return to_status(call_->status, call_->address);
}

}  // namespace isostep
