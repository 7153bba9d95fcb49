// Saves of a large array that cost only the pages that changed. A saved image is an immutable radix
// tree of pages, and shares every unchanged subtree with the image before it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

namespace isostep {

class BlockPool;
struct PageNode;

struct PageImage {
    std::shared_ptr<const PageNode> root;
    std::size_t size_bytes = 0;
};

/// Knows how an array's bytes differ from the image that it was last saved to or restored from.
class PageHistory {
public:
    static constexpr std::size_t max_page_bytes = 2048;

    explicit PageHistory(std::size_t page_bytes) : page_bytes_(page_bytes) {}

    void mark(std::size_t page) {
        if (page >= is_marked_.size()) {
            is_marked_.resize(page + 1);
        }
        if (is_marked_[page] == 0) {
            is_marked_[page] = 1;
            marked_.push_back(static_cast<std::uint32_t>(page));
        }
    }

    // Both return the number of bytes copied, tree nodes included.
    std::size_t save(std::span<const std::byte> live, PageImage& into);
    /// `live` has the image's size already.
    std::size_t restore(const PageImage& image, std::span<std::byte> live);

private:
    void clear_marks();

    std::size_t page_bytes_;
    std::shared_ptr<const PageNode> base_;
    // Null until the first save.
    std::shared_ptr<BlockPool> branch_pool_;
    std::shared_ptr<BlockPool> page_pool_;
    std::vector<std::uint8_t> is_marked_;
    std::vector<std::uint32_t> marked_;
};

}  // namespace isostep
