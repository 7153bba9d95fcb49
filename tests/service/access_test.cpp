// Every call, with every kind of token that must not open it.
#include <google/protobuf/descriptor.h>
#include <grpcpp/generic/generic_stub.h>

#include <ctime>
#include <set>

#include "isostep/token.hpp"
#include "service/served.hpp"
#include "support/scratch_folder.hpp"

namespace isostep::test {
namespace {

using namespace std::chrono_literals;
using Method = google::protobuf::MethodDescriptor;

std::vector<const Method*> all_calls() {
    std::vector<const Method*> calls;
    for (const auto* message : {v1::GetWorldRequest::descriptor(), v1::GetHashRequest::descriptor(),
                                v1::PlayRequest::descriptor()}) {
        const google::protobuf::ServiceDescriptor& service = *message->file()->service(0);
        for (int i = 0; i < service.method_count(); ++i) {
            calls.push_back(service.method(i));
        }
    }
    return calls;
}

/// By what the call's name says that it does, and not by the server's own table.
bool may_call(Role role, const std::string& name) {
    const auto reads = [&](const char* verb) { return name.starts_with(verb); };
    if (std::set<std::string>{"MoveWorld", "ReceiveWorld", "SettleMove", "Drain"}.contains(name)) {
        return role == Role::admin;
    }
    if (std::ranges::any_of(
            std::array{"Get", "List", "Read", "Query", "Watch", "Download", "Check", "Diff"},
            reads)) {
        return role <= Role::auditor;
    }
    return role <= Role::backend || (name == "Play" && role == Role::player);
}

class Access : public ::testing::Test {
protected:
    [[nodiscard]] static Grant grant_of(Role role) {
        return {.role = role,
                .world_id = role >= Role::player ? "arena" : "",
                .subject = "ada",
                .expires_at_s = static_cast<std::uint64_t>(std::time(nullptr)) + 3600};
    }

    [[nodiscard]] std::string token_of(const Grant& grant) const { return *sign_token(grant, key); }

    /// Sends one request, which is empty or else a join.
    [[nodiscard]] grpc::Status call(const Method& method, const std::string& token,
                                    std::chrono::milliseconds timeout = 120s,
                                    const play::Join& join = {.world_id = "arena"}) const {
        grpc::ClientContext context;
        context.set_deadline(std::chrono::system_clock::now() + timeout);
        if (!token.empty()) {
            context.AddMetadata("authorization", "Bearer " + token);
        }
        grpc::CompletionQueue queue;
        const auto await = [&queue] {
            void* tag = nullptr;
            bool ok = false;
            return queue.Next(&tag, &ok) && ok;
        };
        const auto stream = grpc::GenericStub(channel).PrepareCall(
            &context, "/" + method.service()->full_name() + "/" + method.name(), &queue);
        stream->StartCall(&queue);
        await();
        const grpc::Slice bytes(method.name() == "Play" ? play::encode(play::Request{.join = join})
                                                        : "");
        stream->WriteLast(grpc::ByteBuffer(&bytes, 1), {}, &queue);
        await();
        for (bool open = true; open;) {
            grpc::ByteBuffer reply;
            stream->Read(&reply, &queue);
            open = await();
        }
        grpc::Status status;
        stream->Finish(&status, &queue);
        await();
        return status;
    }

    ScratchFolder folder;
    std::string key = folder.write("key", std::string(32, 'k'));
    Server server = *Server::start(
        {.listen = "127.0.0.1:0", .workers = 1, .log_level = LogLevel::off, .token_keys = {key}});
    std::shared_ptr<grpc::Channel> channel = connect_to(server.address());
};

TEST_F(Access, NoCallTakesAMissingExpiredOrForgedToken) {
    Grant expired = grant_of(Role::admin);
    expired.expires_at_s -= 3601;
    Grant for_others = grant_of(Role::admin);
    for_others.audience = "other servers";
    const std::string admin = token_of(grant_of(Role::admin));
    const std::string player = token_of(grant_of(Role::player));
    const std::string claims =
        admin.substr(admin.find('.'), admin.rfind('.') - admin.find('.') + 1);
    const std::string none = "eyJhbGciOiJub25lIiwidHlwIjoiSldUIn0";  // {"alg":"none","typ":"JWT"}
    const std::map<std::string, std::string> tokens{
        {"no token", ""},
        {"no JWT", "secret"},
        {"expired", token_of(expired)},
        {"another audience", token_of(for_others)},
        {"another key",
         *sign_token(grant_of(Role::admin), folder.write("other", std::string(32, 'o')))},
        {"another's signature",
         admin.substr(0, admin.rfind('.')) + player.substr(player.rfind('.'))},
        {"no signature", admin.substr(0, admin.rfind('.') + 1)},
        {"alg none", none + claims},
        {"alg none, signed", none + admin.substr(admin.find('.'))}};
    ASSERT_GT(all_calls().size(), 30U);
    for (const Method* method : all_calls()) {
        for (const auto& [kind, token] : tokens) {
            EXPECT_TRUE(fails(call(*method, token), grpc::UNAUTHENTICATED, "token"))
                << method->name() << ", " << kind;
        }
    }
}

TEST_F(Access, EachCallTakesItsRolesAndNoLesserOne) {
    for (const Method* method : all_calls()) {
        for (const Role role :
             {Role::admin, Role::backend, Role::auditor, Role::player, Role::spectator}) {
            SCOPED_TRACE(method->name() + " as " +
                         std::string(role_names.at(static_cast<std::size_t>(role))));
            const std::string token = token_of(grant_of(role));
            if (may_call(role, method->name())) {
                // A watch would never end.
                EXPECT_THAT(
                    call(*method, token, 500ms).error_code(),
                    ::testing::Not(::testing::AnyOf(grpc::UNAUTHENTICATED, grpc::PERMISSION_DENIED,
                                                    grpc::UNIMPLEMENTED)));
            } else {
                EXPECT_TRUE(fails(call(*method, token), grpc::PERMISSION_DENIED, "role"));
            }
        }
    }
}

TEST_F(Access, NoCallTakesTheTokenOfAnotherWorld) {
    for (const Role role : {Role::player, Role::spectator}) {
        Grant grant = grant_of(role);
        grant.world_id = "other";
        for (const Method* method : all_calls()) {
            const play::Join join{.world_id = "arena", .spectator = role == Role::spectator};
            EXPECT_EQ(call(*method, token_of(grant), 120s, join).error_code(),
                      grpc::PERMISSION_DENIED)
                << method->name();
        }
    }
}

TEST_F(Access, OnlyAnAdminTakesOwnership) {
    const auto take = [&](Role role) {
        grpc::ClientContext context;
        context.AddMetadata("authorization", "Bearer " + token_of(grant_of(role)));
        v1::ResumeWorldRequest request;
        request.set_world_id("arena");
        request.set_take_ownership(true);
        v1::ResumeWorldResponse response;
        return v1::WorldService::Stub(channel).ResumeWorld(&context, request, &response);
    };
    EXPECT_TRUE(fails(take(Role::backend), grpc::PERMISSION_DENIED, "role"));
    EXPECT_TRUE(fails(take(Role::admin), grpc::NOT_FOUND, "arena"));
}

TEST_F(Access, APlayerCannotTakeAnotherSeatOrName) {
    Grant grant = grant_of(Role::player);
    grant.seat_id = 1;
    const Method& play = *all_calls().back();
    EXPECT_TRUE(fails(call(play, token_of(grant), 120s, {.world_id = "arena", .seat_id = 2}),
                      grpc::PERMISSION_DENIED, "seat_id"));
    EXPECT_TRUE(fails(call(play, token_of(grant), 120s, {.world_id = "arena", .player_id = "ben"}),
                      grpc::PERMISSION_DENIED, "player_id"));
}

}  // namespace
}  // namespace isostep::test
