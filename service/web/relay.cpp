#include "web/relay.hpp"

#include <grpcpp/generic/generic_stub.h>
#include <grpcpp/server.h>

#include <algorithm>
#include <utility>

namespace isostep::service {
namespace {

using Reactor = grpc::ClientBidiReactor<grpc::ByteBuffer, grpc::ByteBuffer>;

/// gRPC aborts the process on any other byte in a header.
bool fits_header(const std::string& text) {
    return std::ranges::all_of(text, [](char each) { return each >= ' ' && each <= '~'; });
}

/// It owns itself until gRPC is done with it. Operations start outside gRPC's reactions, so it
/// holds the call open until there is nothing more to read.
class GrpcRelay final : public Relay, private Reactor {
public:
    GrpcRelay(Post post, std::shared_ptr<Listener> listener)
        : post_(std::move(post)), listener_(std::move(listener)) {}

    void begin(const std::shared_ptr<grpc::Channel>& channel, const CallTerms& terms,
               std::shared_ptr<GrpcRelay> self) {
        self_ = std::move(self);
        if (!terms.token.empty() && fits_header(terms.token)) {
            context_.AddMetadata("authorization", "Bearer " + terms.token);
        }
        grpc::GenericStub(channel).PrepareBidiStreamingCall(&context_, terms.method, {}, this);
        AddHold();
        StartRead(&incoming_);
        StartCall();
    }

    void write(std::string_view bytes, bool is_last) override {
        if (is_held_) {
            const grpc::Slice slice(bytes.data(), bytes.size());
            outgoing_ = grpc::ByteBuffer(&slice, 1);
            is_last ? StartWriteLast(&outgoing_, {}) : StartWrite(&outgoing_);
        }
    }

    void close_writing() override {
        if (is_held_) {
            StartWritesDone();
        }
    }

    void read() override {
        if (is_held_) {
            StartRead(&incoming_);
        }
    }

    void cancel() override {
        context_.TryCancel();
        let_go();
    }

private:
    void let_go() {
        if (std::exchange(is_held_, false)) {
            RemoveHold();
        }
    }

    void take_response() {
        grpc::Slice slice;
        if (incoming_.DumpToSingleSlice(&slice).ok()) {
            incoming_.Clear();
            listener_->on_response({slice.begin(), slice.end()});
        } else {
            cancel();
        }
    }

    // What these post runs in order, so the last is that of OnDone.
    void OnReadDone(bool ok) override {
        post_([this, ok] { ok ? take_response() : let_go(); });
    }

    void OnWriteDone(bool ok) override {
        if (ok) {
            post_([this] { listener_->on_written(); });
        }
    }

    // It must not be freed on one of gRPC's threads, which the channel's destructor may join.
    void OnDone(const grpc::Status& status) override {
        const Post post = std::move(post_);
        post([this, status] {
            const std::shared_ptr<GrpcRelay> self = std::move(self_);
            std::exchange(listener_, nullptr)->on_end(status.error_code(), status.error_message());
        });
    }

    Post post_;
    std::shared_ptr<Listener> listener_;
    std::shared_ptr<GrpcRelay> self_;
    grpc::ClientContext context_;
    grpc::ByteBuffer incoming_;
    grpc::ByteBuffer outgoing_;
    bool is_held_ = true;
};

}  // namespace

std::shared_ptr<grpc::Channel> channel_to(grpc::Server& server) {
    grpc::ChannelArguments arguments;
    arguments.SetMaxReceiveMessageSize(-1);
    return server.InProcessChannel(arguments);
}

std::shared_ptr<Relay> Relay::start(const std::shared_ptr<grpc::Channel>& channel,
                                    const CallTerms& terms, Post post,
                                    std::shared_ptr<Listener> listener) {
    auto relay = std::make_shared<GrpcRelay>(std::move(post), std::move(listener));
    relay->begin(channel, terms, relay);
    return relay;
}

}  // namespace isostep::service
