#include "play_stream.hpp"

#include <grpcpp/generic/generic_stub.h>

#include <cstdint>
#include <utility>
#include <vector>

#include "channel.hpp"
#include "isostep/play_messages.hpp"

namespace isostep {
namespace {

/// The state of one direction.
enum class Lane : std::uint8_t {
    busy,
    /// A message has been read, or one may be written.
    ready,
    closed,
};

}  // namespace

struct PlayStream::Call {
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

    Poller::Completion on_read = [this](bool ok) {
        reading = ok ? Lane::ready : Lane::closed;
        if (!ok) {
            stream->Finish(&status, &on_finished);
        }
        slot.note_news();
    };
    Poller::Completion on_written = [this](bool ok) {
        writing = ok && !writes_done ? Lane::ready : Lane::closed;
        slot.note_news();
    };
    Poller::Completion on_finished = [this](bool /*ok*/) {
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

PlayStream::PlayStream(const PollerSlot& slot, const std::string& address,
                       const Credentials& credentials, std::size_t max_message_bytes)
    : call_(std::make_unique<Call>(slot, address)) {
    show_token(credentials, call_->context);
    grpc::GenericStub stub(open_channel(address, credentials, max_message_bytes));
    call_->stream = stub.PrepareCall(&call_->context, play::method_name, &slot.poller->streams());
    call_->stream->StartCall(&call_->on_written);
    call_->read();
}

// gRPC writes into the call's members until each operation has come back out of the queue.
PlayStream::~PlayStream() {
    call_->context.TryCancel();
    while (call_->has_operation_out()) {
        call_->slot.poller->await_stream();
    }
}

bool PlayStream::has_message() const { return call_->reading == Lane::ready; }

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
    return call_->writing == Lane::ready && call_->reading != Lane::closed;
}

void PlayStream::write(const std::string& bytes) {
    const grpc::Slice slice(bytes);
    call_->writing = Lane::busy;
    call_->stream->Write(grpc::ByteBuffer(&slice, 1), &call_->on_written);
}

void PlayStream::close_writing() {
    call_->writing = Lane::busy;
    call_->writes_done = true;
    call_->stream->WritesDone(&call_->on_written);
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
