#pragma once

#include <span>
#include <vector>

#include "state/arrays.hpp"
#include "state/digest.hpp"

namespace isostep {

/// An entity's place in its store, for as long as it lives. It is derived state.
using Slot = std::uint32_t;

/// The entities of one kind, each awake or resting. The awake ones lie side by side, where the step
/// changes them freely and a save copies them whole. The resting ones lie in pages, and the sum of
/// their digests is kept up to date, so they cost a tick, a hash and a save nothing.
template <class T>
class Store {
public:
    [[nodiscard]] std::uint32_t size() const { return size_; }
    /// Every slot is below this.
    [[nodiscard]] std::uint32_t slot_limit() const { return places_.size(); }

    const T& operator[](Slot slot) const {
        const std::uint32_t place = places_[slot];
        return place < resting ? awake_[place] : resting_[slot];
    }

    [[nodiscard]] bool is_awake(Slot slot) const { return places_[slot] < resting; }
    /// The index in `awake()`, or `none`.
    [[nodiscard]] std::uint32_t awake_index(Slot slot) const {
        return is_awake(slot) ? places_[slot] : none;
    }
    [[nodiscard]] Slot awake_slot(std::uint32_t index) const { return awake_slots_[index]; }
    [[nodiscard]] std::span<const T> awake() const { return awake_; }
    std::span<T> awake() { return awake_; }
    T& awake_at(Slot slot) { return awake_[places_[slot]]; }

    [[nodiscard]] Hash resting_digest() const { return resting_digest_; }

    /// Adds a resting entity.
    Slot insert(const T& entity) {
        Slot slot = first_free_;
        if (slot == no_free_slot) {
            slot = places_.size();
            places_.push_back(resting);
            resting_.push_back(entity);
        } else {
            first_free_ = places_[slot] & ~free_bit;
            places_.edit(slot) = resting;
            resting_.edit(slot) = entity;
        }
        resting_digest_ += digest(entity);
        ++size_;
        return slot;
    }

    void erase(Slot slot) {
        if (is_awake(slot)) {
            remove_awake(places_[slot]);
        } else {
            resting_digest_ -= digest(resting_[slot]);
        }
        places_.edit(slot) = first_free_ | free_bit;
        first_free_ = slot;
        --size_;
    }

    /// Calls `change(entity)`, wherever the entity lies.
    template <class Change>
    void edit(Slot slot, const Change& change) {
        if (is_awake(slot)) {
            change(awake_at(slot));
            return;
        }
        T& entity = resting_.edit(slot);
        resting_digest_ -= digest(entity);
        change(entity);
        resting_digest_ += digest(entity);
    }

    T& wake(Slot slot) {
        resting_digest_ -= digest(resting_[slot]);
        places_.edit(slot) = count_of(awake_);
        awake_slots_.push_back(slot);
        return awake_.emplace_back(resting_[slot]);
    }

    void rest(Slot slot) {
        resting_.edit(slot) = awake_at(slot);
        resting_digest_ += digest(resting_[slot]);
        remove_awake(places_[slot]);
        places_.edit(slot) = resting;
    }

    /// Calls `visit(slot, entity)` for all, in an order that must not reach a result.
    template <class Visit>
    void for_each(const Visit& visit) const {
        for (Slot slot = 0; slot < places_.size(); ++slot) {
            if (places_[slot] <= resting) {
                visit(slot, (*this)[slot]);
            }
        }
    }

    template <class Archive>
    void transfer(Archive& archive) {
        archive(awake_, awake_slots_, resting_, places_, first_free_, size_, resting_digest_);
    }

private:
    // A place is an index into the awake array, or `resting`, or `free_bit` with the next free
    // slot.
    static constexpr std::uint32_t resting = 0x7FFF'FFFF;
    static constexpr std::uint32_t free_bit = 0x8000'0000;
    static constexpr Slot no_free_slot = 0x7FFF'FFFF;

    void remove_awake(std::uint32_t index) {
        places_.edit(awake_slots_.back()) = index;
        swap_remove(awake_, index);
        swap_remove(awake_slots_, index);
    }

    std::vector<T> awake_;
    std::vector<Slot> awake_slots_;
    PagedArray<T> resting_;
    PagedArray<std::uint32_t> places_;
    Slot first_free_ = no_free_slot;
    std::uint32_t size_ = 0;
    Hash resting_digest_ = 0;
};

}  // namespace isostep
