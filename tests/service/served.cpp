#include "service/served.hpp"

namespace isostep::test {

v1::Batch batch_of(std::vector<Command> commands) {
    return parse<v1::Frame>(encode_frame({.batches = {{std::move(commands)}}})).batches(0);
}

::testing::AssertionResult fails(const grpc::Status& status, grpc::StatusCode code,
                                 const std::string& part) {
    if (status.error_code() == code && status.error_message().find(part) != std::string::npos) {
        return ::testing::AssertionSuccess();
    }
    return ::testing::AssertionFailure()
           << "the code is " << status.error_code() << ": " << status.error_message();
}

Scene padded_arena(std::uint32_t kibibytes) {
    Scene scene = arena();
    for (std::uint32_t n = 0; n < kibibytes; ++n) {
        BodyDef body = ball(1000 + n, {3.0 * n, -100, 0});
        body.type = BodyType::static_body;
        body.name.assign(1024, 'x');
        scene.bodies.push_back(std::move(body));
    }
    return scene;
}

Connection::Connection(const std::shared_ptr<grpc::Channel>& channel)
    : stream(v1::PlayService::Stub(channel).Play(&context)) {}

Connection::~Connection() {
    if (!finished_) {
        context.TryCancel();
        stream->Finish();
    }
}

// NOLINTNEXTLINE(readability-make-member-function-const): it changes the stream.
bool Connection::send(const play::Request& request) {
    return stream->Write(parse<v1::PlayRequest>(play::encode(request)));
}

bool Connection::read() {
    v1::PlayResponse response;
    if (!stream->Read(&response)) {
        return false;
    }
    peer.take(*play::decode_response(response.SerializeAsString()));
    return true;
}

void Connection::read_to_tick(Tick tick) {
    while (!peer.loaded() || peer.world().tick() < tick) {
        ASSERT_TRUE(read());
    }
}

play::Closed Connection::finish() {
    while (read()) {
    }
    finished_ = true;
    const grpc::Status status = stream->Finish();
    auto closed = peer.last<play::Closed>();
    EXPECT_EQ(static_cast<std::uint32_t>(status.error_code()), closed.code);
    EXPECT_EQ(status.error_message(), closed.message);
    return closed;
}

Served::Served(const ServiceLimits& limits)
    : server(*Server::start(
          {.listen = "127.0.0.1:0", .workers = 2, .log_level = LogLevel::off, .limits = limits})),
      channel(connect()) {}

std::shared_ptr<grpc::Channel> connect_to(const std::string& address, bool narrow) {
    grpc::ChannelArguments arguments;
    arguments.SetInt(GRPC_ARG_USE_LOCAL_SUBCHANNEL_POOL, 1);
    arguments.SetInt(GRPC_ARG_ENABLE_HTTP_PROXY, 0);
    arguments.SetInt(GRPC_ARG_HTTP2_BDP_PROBE, narrow ? 0 : 1);
    return grpc::CreateCustomChannel(address, grpc::InsecureChannelCredentials(), arguments);
}

Answer<v1::CreateWorldResponse> Served::create(const Scene& scene, v1::Clock clock,
                                               const std::string& world_id) {
    auto request = about<v1::CreateWorldRequest>(world_id);
    *request.mutable_scene() = parse<v1::Scene>(encode_scene(scene));
    request.set_clock(clock);
    request.set_strict_timeout_ms(300'000);
    return call(&Worlds::CreateWorld, request);
}

Answer<v1::StepWorldResponse> Served::step(Tick ticks, const std::string& world_id) {
    auto request = about<v1::StepWorldRequest>(world_id);
    request.set_ticks(ticks);
    return call(&Worlds::StepWorld, request);
}

Answer<v1::ApplyCommandsResponse> Served::apply(std::vector<Command> commands) {
    auto request = about<v1::ApplyCommandsRequest>();
    *request.mutable_commands() = batch_of(std::move(commands)).commands();
    return call(&Worlds::ApplyCommands, request);
}

v1::WorldInfo Served::info(const std::string& world_id) {
    const auto answer = call(&Worlds::GetWorld, about<v1::GetWorldRequest>(world_id));
    EXPECT_TRUE(answer.status.ok()) << answer.status.error_message();
    return answer->world();
}

// NOLINTNEXTLINE(readability-make-member-function-const): it is a call like the others.
std::string Served::snapshot(SnapshotAssets assets) {
    auto request = about<v1::GetSnapshotRequest>();
    request.set_omit_assets(assets == SnapshotAssets::named);
    grpc::ClientContext context;
    const auto reader = Worlds(channel).GetSnapshot(&context, request);
    std::string bytes;
    v1::GetSnapshotResponse piece;
    std::uint64_t size_bytes = 0;
    while (reader->Read(&piece)) {
        bytes += piece.data();
        size_bytes = piece.size_bytes();
    }
    EXPECT_TRUE(reader->Finish().ok());
    EXPECT_EQ(bytes.size(), size_bytes);
    return bytes;
}

std::unique_ptr<Connection> Served::join(const play::Join& join, bool narrow) const {
    auto connection = std::make_unique<Connection>(connect(narrow));
    EXPECT_TRUE(connection->send({.join = join}));
    EXPECT_TRUE(connection->read());
    return connection;
}

}  // namespace isostep::test
