#include "state/names.hpp"

#include <algorithm>

#include "state/digest.hpp"

namespace isostep {

std::uint32_t Names::insert(const NameRecord& name) {
    std::uint32_t handle = none;
    // From the end, so that each chunk can point at the one after it.
    for (std::size_t end = name.name.size(); end > 0;) {
        Chunk chunk{.next = handle};
        chunk.size = static_cast<std::uint8_t>(std::min(end, chunk.text.size()));
        end -= chunk.size;
        name.name.copy(chunk.text.data(), chunk.size, end);
        if (first_free_ == none) {
            handle = chunks_.size();
            chunks_.push_back(chunk);
        } else {
            handle = first_free_;
            first_free_ = chunks_[handle].next;
            chunks_.edit(handle) = chunk;
        }
    }
    if (handle != none) {
        total_digest_ += digest(name);
    }
    return handle;
}

void Names::erase(BodyId body_id, std::uint32_t handle) {
    if (handle == none) {
        return;
    }
    total_digest_ -= digest(NameRecord{body_id, text(handle)});
    std::uint32_t last = handle;
    while (chunks_[last].next != none) {
        last = chunks_[last].next;
    }
    chunks_.edit(last).next = first_free_;
    first_free_ = handle;
}

std::string Names::text(std::uint32_t handle) const {
    std::string whole;
    for (; handle != none; handle = chunks_[handle].next) {
        whole.append(chunks_[handle].text.data(), chunks_[handle].size);
    }
    return whole;
}

}  // namespace isostep
