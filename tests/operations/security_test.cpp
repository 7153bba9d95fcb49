// TLS and tokens, with keys that the openssl program makes.
#include <future>

#include "operations/deployed.hpp"

namespace isostep {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::Not;

struct Security : ::testing::Test {
    [[nodiscard]] std::string file(const std::string& name) const {
        return (folder.path() / name).string();
    }

    static void openssl(Words words) {
        words.insert(words.begin(), find_on_path("openssl").value());
        const Outcome outcome = Process(std::move(words)).finish();
        ASSERT_EQ(outcome.status, 0) << outcome.err;
    }

    /// Writes NAME.key and NAME.pem, and returns the second.
    [[nodiscard]] std::string certify(const std::string& name) const {
        openssl({"req", "-x509", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-noenc",
                 "-subj", "/CN=" + name, "-addext", "subjectAltName=IP:127.0.0.1,DNS:game.test",
                 "-keyout", file(name + ".key"), "-out", file(name + ".pem")});
        return contents_of(file(name + ".pem"));
    }

    static Credentials token(const std::string& key, Words flags) {
        flags.insert(flags.begin(), {"token", "--key", key});
        const Outcome outcome = run_isostep(std::move(flags));
        EXPECT_EQ(outcome.status, 0) << outcome.err;
        return {.token = outcome.out.substr(0, outcome.out.find('\n'))};
    }

    [[nodiscard]] Credentials player(const char* seconds) const {
        return token(secret, {"--role", "player", "--world", "arena", "--subject", "ada",
                              "--seconds", seconds});
    }

    ScratchFolder folder;
    std::string secret = folder.write("secret", std::string(40, 's') + "\n");
    Credentials admin = token(secret, {"--role", "admin"});
};

TEST_F(Security, OffLoopbackItRefusesToStartWithoutTlsAndKeysAndSaysHowToFixThat) {
    for (const char* address : {"0.0.0.0:0", "[::]:0"}) {
        const Outcome outcome = run_isostep({"serve", "--listen", address, "--token-keys", secret});
        EXPECT_EQ(outcome.status, 2);
        EXPECT_THAT(outcome.err, AllOf(HasSubstr("--tls-certificate"), HasSubstr("--insecure")));
    }
}

TEST_F(Security, ANewCertificateIsUsedWithoutARestart) {
    const Credentials first{.tls = true, .authorities = certify("server")};
    const Deployed server(
        {"--tls-certificate", file("server.pem"), "--tls-key", file("server.key")});
    EXPECT_EQ(server.backend().worlds().status().code, Code::unavailable);
    ASSERT_TRUE(server.backend(first)
                    .create_world("arena", small_arena(), {.clock = Clock::real_time})
                    .ok());
    Result<Client> client = server.join({}, first);
    ASSERT_THAT(client.status(), IsOk());

    const Credentials second{.tls = true, .authorities = certify("server")};
    await_that([&] {
        client->update();
        return server.backend(second).worlds().ok();
    });
    EXPECT_FALSE(server.backend(first).worlds().ok());
    play_to(*client, server.backend(second).world("arena")->tick + 5);
    EXPECT_EQ(client->session().network().reconnects, 0U);
}

TEST_F(Security, ACertificateWhoseKeyHasYetToComeLeavesTheEarlierOneInUse) {
    const Credentials first{.tls = true, .authorities = certify("server")};
    Deployed server({"--tls-certificate", file("server.pem"), "--tls-key", file("server.key")});
    ASSERT_TRUE(server.backend(first).create_world("arena", {}, {.clock = Clock::real_time}).ok());
    std::ignore = folder.write("server.pem", certify("next"));
    server.process->signal(SIGHUP);
    // Long enough for both the server and gRPC to look at their files.
    await_that([&, until = server.backend(first).world("arena")->tick + 180] {
        return server.backend(first).world("arena")->tick > until;
    });
    EXPECT_THAT(server.stop().err, HasSubstr("reloading the TLS files: tls_key"));
}

TEST_F(Security, ASecretThatIsGivenInPlaceOfItsFileIsNotPrinted) {
    const std::string text(40, 's');
    for (const Words& words : {Words{"serve", "--listen", "127.0.0.1:0", "--token-keys", text},
                               Words{"worlds", "--token-file", text},
                               Words{"token", "--role", "admin", "--key", text}}) {
        EXPECT_THAT(run_isostep(words).err,
                    AllOf(HasSubstr("cannot be read"), Not(HasSubstr("ssss"))));
    }
}

TEST_F(Security, AClientNeedsACertificateIfTheServerNamesAuthorities) {
    const std::string authorities = certify("server");
    const auto as = [&](const std::string& name) {
        return Credentials{.tls = true,
                           .authorities = authorities,
                           .certificate = certify(name),
                           .key = contents_of(file(name + ".key"))};
    };
    const Credentials known = as("known");
    const Deployed server({"--tls-certificate", file("server.pem"), "--tls-key", file("server.key"),
                           "--tls-client-authorities", file("known.pem")});
    EXPECT_THAT(server.backend(known).worlds().status(), IsOk());
    EXPECT_FALSE(server.backend(as("stranger")).worlds().ok());
    EXPECT_FALSE(server.backend({.tls = true, .authorities = authorities}).worlds().ok());
    EXPECT_THAT(run_isostep({"serve", "--listen", "127.0.0.1:0", "--tls-certificate",
                             file("server.pem"), "--tls-key", file("known.key")})
                    .err,
                HasSubstr("the certificate's private key"));
}

TEST_F(Security, AWorldMovesBetweenServersThatHaveTlsAndKeysAndShareAName) {
    const Words flags{"--tls-certificate", file("server.pem"), "--tls-key",
                      file("server.key"),  "--token-keys",     secret};
    Credentials credentials{.token = admin.token,
                            .tls = true,
                            .authorities = certify("server"),
                            .server_name = "other.test"};
    const Deployed from(flags);
    const Deployed to(flags);
    EXPECT_FALSE(from.backend(credentials).worlds().ok());
    credentials.server_name = "game.test";
    ASSERT_TRUE(from.backend(credentials)
                    .create_world("arena", small_arena(), {.clock = Clock::real_time})
                    .ok());
    credentials.token = player("3600").token;
    Result<Client> client = from.join({}, credentials);
    ASSERT_THAT(client.status(), IsOk());
    const Outcome moved =
        run_isostep({"worlds", "move", "arena", to.address, "--server", from.address, "--tls",
                     "--tls-authorities", file("server.pem"), "--tls-server-name", "game.test",
                     "--token-file", folder.write("token", admin.token + "\r\n")});
    ASSERT_EQ(moved.status, 0) << moved.err;
    await<event::Resumed>(*client);
    EXPECT_EQ(client->address(), to.address);
}

// A request that has been read is refused for its size.
TEST_F(Security, UnderTlsAStrangersOrAPlayersRequestIsRefusedBeforeItIsRead) {
    const std::string authorities = certify("server");
    const Deployed server({"--tls-certificate", file("server.pem"), "--tls-key", file("server.key"),
                           "--token-keys", secret, "--max-message-bytes", "1000"});
    const auto code_for = [&](const std::string& token) {
        return server.backend({.token = token, .tls = true, .authorities = authorities})
            .world(std::string(2000, 'w'))
            .status()
            .code;
    };
    EXPECT_EQ(code_for(admin.token), Code::resource_exhausted);
    EXPECT_EQ(code_for(""), Code::unauthenticated);
    EXPECT_EQ(code_for(admin.token + "x"), Code::unauthenticated);
    EXPECT_EQ(code_for(player("3600").token), Code::permission_denied);
}

TEST_F(Security, KeysRotateWithoutARestartAndNoSecretIsLogged) {
    const std::string keys = folder.write("keys", contents_of(secret));
    Deployed server({"--token-keys", keys, "--log-level", "debug"});
    Credentials last = admin;
    for (const Words& kind : {Words{"RSA"}, Words{"EC", "-pkeyopt", "ec_paramgen_curve:P-256"}}) {
        EXPECT_THAT(server.backend(last).worlds().status(), IsOk());
        Words words{"genpkey", "-out", file("private"), "-algorithm"};
        words.insert(words.end(), kind.begin(), kind.end());
        openssl(words);
        openssl({"pkey", "-in", file("private"), "-pubout", "-out", keys});
        const Credentials next = token(file("private"), {"--role", "auditor"});
        await_that([&] { return server.backend(next).worlds().ok(); });
        EXPECT_EQ(server.backend(last).worlds().status().code, Code::unauthenticated);
        EXPECT_FALSE(server.join({}, last).ok());
        last = next;
    }
    EXPECT_THAT(server.stop().err, AllOf(HasSubstr("keys for tokens have changed"),
                                         Not(HasSubstr("ssss")), Not(HasSubstr("eyJ"))));
}

TEST_F(Security, APlayersTokenAloneReclaimsTheSeatAndTheNewestConnectionWins) {
    const Deployed server({"--token-keys", secret});
    ASSERT_TRUE(server.backend(admin).create_world("arena", small_arena()).ok());
    Result<Client> first = server.join({.seat_id = 2}, player("3600"));
    ASSERT_THAT(first.status(), IsOk());
    const Result<Client> second = server.join({}, player("7200"));
    ASSERT_THAT(second.status(), IsOk());
    EXPECT_EQ(second->session().joined().seat_id, 2U);
    EXPECT_EQ(await<event::Ended>(*first).reason, play::CloseReason::replaced);
    const Credentials other =
        token(secret, {"--role", "player", "--world", "arena", "--subject", "ben"});
    EXPECT_FALSE(server.join({.seat_id = 2}, other).ok());
}

TEST_F(Security, AStreamEndsWithItsTokenUnlessThatIsRenewed) {
    const Deployed server({"--token-keys", secret});
    ASSERT_TRUE(server.backend(admin)
                    .create_world("arena", small_arena(), {.clock = Clock::real_time})
                    .ok());
    const Credentials longer = player("3600");
    Result<Client> renewed = server.join({}, player("5"));
    ASSERT_THAT(renewed.status(), IsOk());
    ASSERT_THAT(renewed->renew_token(longer.token), IsOk());
    renewed->update();
    const Credentials auditor = token(secret, {"--role", "auditor", "--seconds", "5"});
    Result<Client> lapsed = server.join({.spectator = true}, auditor);
    ASSERT_THAT(lapsed.status(), IsOk());
    auto watch = std::async(std::launch::async, [&] {
        return server.backend(auditor).watch_desyncs("", [](const DesyncReport&) { return true; });
    });
    await_that([&] {
        renewed->update();
        lapsed->update();
        return !lapsed->active();
    });
    EXPECT_THAT(lapsed->session().status().to_string(), HasSubstr("expired"));
    EXPECT_EQ(watch.get().code, Code::unauthenticated);
    play_to(*renewed, server.backend(admin).world("arena")->tick + 5);
    EXPECT_EQ(renewed->session().network().reconnects, 0U);
}

TEST_F(Security, ATokenThatCallsTooOftenIsRefusedAndOthersAreNot) {
    const Deployed server({"--token-keys", secret, "--max-calls-per-s", "1"});
    const Backend backend = server.backend(admin);
    await_that([&] {
        return backend.worlds().status().message.find("max_calls_per_s") != std::string::npos;
    });
    EXPECT_TRUE(server.backend(token(secret, {"--role", "auditor"})).worlds().ok());
}

}  // namespace
}  // namespace isostep
