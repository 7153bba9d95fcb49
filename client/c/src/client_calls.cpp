// A client of a server.
#include <utility>

#include "isostep/client.hpp"
#include "notices.hpp"
#include "subject.hpp"
#include "values.hpp"

namespace isostep::c {
namespace {

using std::chrono::milliseconds;

SessionOptions session_options(const IsostepClientOptions& it, const Execution& execution) {
    SessionOptions options{
        .world_id = given_text(it.world_id),
        .seat_id = it.seat_id,
        .spectator = it.spectator != 0,
        .kind = it.thin != 0 ? play::ClientKind::thin : play::ClientKind::replica,
        .execution = execution,
        .player_id = given_text(it.player_id),
        .prediction = it.predicts != 0 ? std::optional(PredictionOptions{}) : std::nullopt,
        .ready_when_loaded = it.not_ready == 0,
        .resume_token = std::string(
            given_bytes(it.resume_token.data, it.resume_token.size, "options.resume_token"))};
    for (const IsostepLabel& label : given_list(it.labels, it.label_count, "options.labels")) {
        options.labels.push_back({given_text(label.name), given_text(label.value)});
    }
    if (it.no_reconnect != 0) {
        options.reconnect_timeout = milliseconds::zero();
    } else if (it.reconnect_timeout_ms != 0) {
        options.reconnect_timeout = milliseconds(it.reconnect_timeout_ms);
    }
    if (options.prediction && it.max_prediction_ticks != 0) {
        options.prediction->max_ticks = it.max_prediction_ticks;
    }
    return options;
}

ConnectionOptions connection_options(const IsostepClientOptions& it) {
    ConnectionOptions options{
        .udp = it.no_udp == 0,
        .simulated_link = {milliseconds(it.simulated_round_trip_ms),
                           milliseconds(it.simulated_jitter_ms), it.simulated_loss},
        .credentials = {.token = given_text(it.token),
                        .tls = it.tls != 0,
                        .authorities = given_text(it.tls_authorities),
                        .server_name = given_text(it.tls_server_name)}};
    if (it.join_timeout_ms != 0) {
        options.join_timeout = milliseconds(it.join_timeout_ms);
    }
    return options;
}

/// It stands behind both of a client's handles.
struct Member final : Subject {
    explicit Member(const IsostepClientOptions& options)
        : equipment(options.workers, options.rules),
          client(require(Client::join(&given(options.address, "options.address"),
                                      session_options(options, equipment.execution()),
                                      connection_options(options)))) {}

    [[nodiscard]] const Session* session() const override { return &client.session(); }
    [[nodiscard]] const World& world() const override { return session()->predicted_world(); }
    [[nodiscard]] std::vector<IsostepEvent> events() const override { return news.events; }

    [[nodiscard]] std::optional<std::string_view> result() const override {
        if (ending && ending->reason == play::CloseReason::finished) {
            return ending->result;
        }
        return result_of(session()->world());
    }

    Result<CreatedIds> apply(Batch /*batch*/) override {
        return Status{Code::failed_precondition, "world",
                      "is a client's, which only inputs and game messages change"};
    }

    void update(milliseconds wait) {
        news.clear();
        bool predicts = session()->options().prediction && session()->is_replica() &&
                        session()->joined().seat_id != 0;
        const auto note = [&](SessionEvent event) {
            if (ending) {
                return;
            }
            if (const auto* ended = std::get_if<event::Ended>(&event)) {
                ending = *ended;
            }
            predicts = predicts && !std::holds_alternative<play::BecameThin>(event);
            news.add(std::move(event), predicts);
        };
        if (wait > milliseconds::zero()) {
            note(client.next_event(wait));
        }
        for (SessionEvent& event : client.update()) {
            note(std::move(event));
        }
    }

    Equipment equipment;
    Client client;
    News news;
    std::optional<event::Ended> ending;
    IsostepWorld* world_handle = nullptr;
};

/// Like that of the worlds, it is never destroyed.
Table<IsostepClient, Member>& clients() {
    static auto& table = *new Table<IsostepClient, Member>("client");
    return table;
}

template <class Work>
IsostepStatus on_client(IsostepClient* handle, const Work& work) {
    return guarded([&] { work(*clients().hold(handle)); });
}

template <class Work>
IsostepStatus on_active(IsostepClient* handle, const Work& work) {
    return on_client(handle, [&](Member& it) {
        if (!it.client.active()) {
            refuse(Code::failed_precondition, "client", "has ended");
        }
        require(work(it.client));
    });
}

float in_ms(Duration time) { return std::chrono::duration<float, std::milli>(time).count(); }

}  // namespace
}  // namespace isostep::c

using namespace isostep;
using namespace isostep::c;

IsostepStatus isostep_client_join(const IsostepClientOptions* options, IsostepClient** client) {
    return guarded([&] {
        given(client, "client") = nullptr;
        const auto member = std::make_shared<Member>(read_struct(options, "options"));
        member->world_handle = worlds().add(member);
        *client = clients().add(member);
    });
}

IsostepStatus isostep_client_leave(IsostepClient* client) {
    return on_client(client, [](Member& it) { it.client.leave(); });
}

IsostepStatus isostep_client_destroy(IsostepClient* client) {
    return on_client(client, [&](Member& it) {
        worlds().remove(it.world_handle);
        clients().remove(client);
    });
}

IsostepStatus isostep_client_world(IsostepClient* client, IsostepWorld** world) {
    return on_client(client, [&](const Member& it) { given(world, "world") = it.world_handle; });
}

IsostepStatus isostep_client_update(IsostepClient* client, uint32_t wait_ms) {
    return on_client(client, [&](Member& it) { it.update(milliseconds(wait_ms)); });
}

IsostepStatus isostep_client_notices(IsostepClient* client, IsostepNotice* notices, size_t capacity,
                                     size_t* count) {
    return on_client(
        client, [&](const Member& it) { write_list(notices, capacity, count, it.news.notices); });
}

IsostepStatus isostep_client_info(IsostepClient* client, IsostepClientInfo* info) {
    return on_client(client, [&](const Member& it) {
        const Session& session = it.client.session();
        const NetworkFigures network = session.network();
        const auto flag = [](bool value) { return value ? 1U : 0U; };
        write_struct(
            info,
            {0, session.joined().seat_id, flag(it.client.active()), flag(!session.is_replica()),
             flag(session.joined().paused), flag(network.uses_udp),
             std::max(it.world().tick(), session.tick()), network.rollbacks, network.reconnects,
             network.missing_inputs, in_ms(network.round_trip), in_ms(network.jitter),
             static_cast<float>(network.loss), network.input_delay_ticks},
            "info");
    });
}

// A game sets it for each picture, and cannot know that the update before has been the last.
IsostepStatus isostep_client_set_input(IsostepClient* client, const IsostepInput* input) {
    return on_client(
        client, [&](Member& it) { require(it.client.set_input(from_c(given(input, "input")))); });
}

IsostepStatus isostep_client_send_message(IsostepClient* client, const void* data, size_t size) {
    return on_active(client, [&](Client& it) {
        return it.send_message(std::string(given_bytes(data, size, "data")));
    });
}

IsostepStatus isostep_client_set_ready(IsostepClient* client) {
    return on_active(client, [](Client& it) {
        it.set_ready();
        return Status{};
    });
}

IsostepStatus isostep_client_set_view(IsostepClient* client, float radius,
                                      const IsostepPosition* center, uint32_t bytes_per_s) {
    return on_active(client, [&](Client& it) {
        return it.set_view({false, radius, optional_from_c(center), bytes_per_s});
    });
}

IsostepStatus isostep_client_renew_token(IsostepClient* client, const char* token) {
    return on_active(client, [&](Client& it) { return it.renew_token(&given(token, "token")); });
}
