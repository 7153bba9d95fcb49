// The desyncs that a room is looking into, each from the wrong hash to its report.
#pragma once

#include <list>
#include <memory>
#include <optional>
#include <vector>

#include "isostep/allowance.hpp"
#include "isostep/room/examination.hpp"

namespace isostep::service {

/// A desync's report comes twice: open at once, and then whole. The host fills in the time, the
/// world, the server's build and the number by which the server knows it.
struct FiledReport {
    /// Within the room.
    std::uint64_t number = 0;
    DesyncReport report{};
    std::shared_ptr<const Evidence> evidence{};
};

class AuditDesk {
public:
    AuditDesk(const ServiceLimits& limits, Time now);

    /// Peers without a hash are waited for a little. `order` is a failure if the tick is out of
    /// reach.
    void open(std::uint64_t number, DesyncReport report, Result<AuditOrder> order, Time now);
    /// Returns false unless it is about an open desync of that client or, after a resume, of that
    /// seat.
    bool hear(ClientId client, SeatId seat, const play::Testimony& testimony);
    /// One to an earlier question is ignored.
    Status hear(ClientId client, const play::AuditAnswer& answer);
    /// A replica has the server's hashes after `first` and up to `last_agreed`, and may have
    /// reported another since.
    void note_hashes(ClientId client, Epoch epoch, Tick first, Tick last_agreed,
                     const std::optional<play::HashReport>& differing);
    /// The client will say no more.
    void excuse(ClientId client, const std::string& why);

    /// One at a time, so that no room's many can hold up another's.
    std::optional<AuditOrder> take_order();
    void examined(Examination examination);

    /// When `settle` next has something to do, if nothing is heard.
    [[nodiscard]] std::optional<Time> deadline() const;
    /// Asks the next questions, and closes what is done or overdue. With `for_good` it closes all.
    void settle(Time now, bool for_good = false);
    std::vector<std::pair<ClientId, play::Response>> take_messages();
    std::vector<FiledReport> take_reports();

private:
    struct Case {
        std::uint64_t number;
        DesyncReport report;
        ClientId client;
        Time answers_by;
        Time peers_by;
        /// Until it is taken.
        std::optional<AuditOrder> order{};
        bool is_examined = false;
        std::optional<audit::Inquiry> inquiry{};
        Evidence evidence{};
        /// Until the inquiry has heard it.
        std::optional<play::Testimony> testimony{};
        /// Of the question that is out, or 0.
        std::uint64_t question = 0;
        /// Why it is not whole, if it is not.
        std::string shortfall{};
        std::vector<ClientId> awaited_peers{};

        [[nodiscard]] bool awaits_answers() const {
            return shortfall.empty() && inquiry && inquiry->question();
        }
    };

    void ask(Case& open);
    void close(Case& open);

    ServiceLimits limits_;
    Allowance allowance_;
    Allowance filings_;
    std::list<Case> cases_;
    bool order_out_ = false;
    std::uint64_t last_question_ = 0;
    std::vector<std::pair<ClientId, play::Response>> messages_;
    std::vector<FiledReport> reports_;
};

}  // namespace isostep::service
