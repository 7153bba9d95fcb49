// The calls of `Session`, one for one.
#include <utility>

#include "instance.hpp"
#include "isostep/testing.hpp"
#include "isostep/wire.hpp"
#include "messages.hpp"

namespace isostep::web {
namespace {

using Milliseconds = std::chrono::duration<double, std::milli>;

Session& session() { return instance().the_session(); }

int tell(const SessionEvent& event) { return reply(encode(event)); }

/// The input is its message.
Status failure(std::uint32_t code) {
    return code == 0 ? Status{} : failure_from_wire(code, instance().input);
}

}  // namespace

ISOSTEP_EXPORT int session_create() {
    Result<SessionOptions> options = decode_options(instance().input);
    if (!options.ok()) {
        return reply(options.status());
    }
    options->execution.rules = linked_rules();
    Result<Session> created = Session::create(*std::move(options));
    if (!created.ok()) {
        return reply(created.status());
    }
    instance().session.emplace(*std::move(created));
    return 0;
}

// What the game gives it.

ISOSTEP_EXPORT int session_set_input() {
    const Result<Input> input = wire::decode<Input>(instance().input);
    return reply(input.ok() ? session().set_input(*input) : input.status());
}

ISOSTEP_EXPORT int session_set_view() {
    const Result<play::View> view = wire::decode<play::View>(instance().input);
    return reply(view.ok() ? session().set_view(*view) : view.status());
}

ISOSTEP_EXPORT int session_send_message() {
    return reply(session().send_message(instance().input));
}

ISOSTEP_EXPORT void session_set_ready() { session().set_ready(); }
ISOSTEP_EXPORT int session_predict() { return tell(session().predict()); }
ISOSTEP_EXPORT bool session_prediction_is_due() { return session().prediction_is_due(); }

/// The input names the field.
ISOSTEP_EXPORT int session_flip_bit(BodyId id, std::uint32_t bit) {
    // NOLINTNEXTLINE(*-const-cast): it does what a careless game would.
    auto& confirmed = const_cast<World&>(session().world());
    return reply(testing::flip_bit(confirmed, id, instance().input, bit));
}

// What the transport gives it, and takes.

ISOSTEP_EXPORT void session_set_time(double now_ms) {
    session().set_time(std::chrono::duration_cast<Time>(Milliseconds(now_ms)));
}

ISOSTEP_EXPORT double session_next_due_ms() { return Milliseconds(session().next_due()).count(); }
ISOSTEP_EXPORT int session_receive() { return tell(session().receive(instance().input)); }
ISOSTEP_EXPORT bool session_can_catch_up() { return session().can_catch_up(); }
ISOSTEP_EXPORT int session_catch_up() { return tell(session().catch_up()); }
ISOSTEP_EXPORT int session_take_request() { return reply(session().take_request().value_or("")); }
ISOSTEP_EXPORT bool session_request_is_urgent() { return session().request_is_urgent(); }
ISOSTEP_EXPORT bool session_is_silent() { return session().is_silent(); }
ISOSTEP_EXPORT bool session_start_reconnecting() { return session().start_reconnecting(); }
ISOSTEP_EXPORT int session_moved_to() { return reply(session().moved_to()); }
ISOSTEP_EXPORT void session_renew_token() { session().renew_token(instance().input); }
ISOSTEP_EXPORT void session_leave() { session().leave(); }
ISOSTEP_EXPORT int session_end(std::uint32_t code) { return tell(session().end(failure(code))); }

ISOSTEP_EXPORT int session_disconnect(std::uint32_t code) {
    return tell(session().disconnect(failure(code)));
}

// What it knows.

ISOSTEP_EXPORT int session_phase() { return static_cast<int>(session().phase()); }
ISOSTEP_EXPORT int session_joined() { return reply(wire::encode(session().joined())); }
ISOSTEP_EXPORT bool session_is_replica() { return session().is_replica(); }
ISOSTEP_EXPORT int session_network() { return reply(encode(session().network())); }

ISOSTEP_EXPORT double session_asset_bytes_received() {
    return static_cast<double>(session().asset_bytes_received());
}

}  // namespace isostep::web
