// What an `IsostepWorld` stands for: a world of the caller's own, a client's, or a call of the
// rules.
#pragma once

#include <vector>

#include "handles.hpp"
#include "isostep/rules.hpp"
#include "isostep/session.hpp"

namespace isostep::c {

inline std::optional<std::string_view> result_of(const World& world) {
    const GameState& game = world.game();
    return game.finished ? std::optional<std::string_view>(game.result) : std::nullopt;
}

class Subject {
public:
    virtual ~Subject() = default;

    virtual Turn& turn() { return turn_; }
    /// Null unless it is a client's.
    [[nodiscard]] virtual const Session* session() const { return nullptr; }
    /// Null unless it is a call's.
    virtual Game* game() { return nullptr; }

    /// The one that is shown. A thin client's is empty.
    [[nodiscard]] virtual const World& world() const = 0;
    virtual Result<CreatedIds> apply(Batch batch) = 0;
    /// By default, those of the world's last tick.
    [[nodiscard]] virtual std::vector<IsostepEvent> events() const;
    /// Absent until the match has finished for certain.
    [[nodiscard]] virtual std::optional<std::string_view> result() const {
        return result_of(world());
    }

private:
    Turn turn_ = false;
};

/// It is never destroyed, since a host may call from its own finalisers as the process ends.
Table<IsostepWorld, Subject>& worlds();

/// Where a world or a session steps. It must outlive them, and stays where it is.
class Equipment {
public:
    /// Null rules are the library's own.
    Equipment(std::uint32_t workers, const IsostepRules* rules);

    [[nodiscard]] Execution execution();
    AssetStore& assets() { return assets_; }

private:
    std::unique_ptr<ThreadPool> pool_;
    AssetStore assets_;
    std::unique_ptr<Rules> rules_;
};

}  // namespace isostep::c
