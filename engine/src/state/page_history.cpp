#include "state/page_history.hpp"

#include <algorithm>
#include <array>
#include <cstring>

#include "state/block_pool.hpp"

namespace isostep {

/// A `Branch`, or at level 0 a `Page`.
struct PageNode {
    /// Of its children, or of its bytes.
    std::size_t size = 0;
};

namespace {

// The depth is fixed, so that a changed page costs the same in an array of any size.
constexpr std::uint32_t bits_per_level = 4;
constexpr std::uint32_t levels = 7;

struct Branch : PageNode {
    std::array<std::shared_ptr<const PageNode>, 1U << bits_per_level> children;
};

struct Page : PageNode {
    explicit Page(std::span<const std::byte> from)
        : PageNode{from.size()} {  // NOLINT(*-member-init)
        std::memcpy(bytes.data(), from.data(), size);
    }

    std::array<std::byte, PageHistory::max_page_bytes> bytes;
};

/// The pages under one node: from `first`, 16 to the power of `level` of them.
struct Subtree {
    std::uint32_t first = 0;
    std::uint32_t level = levels;

    [[nodiscard]] std::uint32_t child_shift() const { return (level - 1) * bits_per_level; }
    [[nodiscard]] std::size_t child_of(std::uint32_t page) const {
        return (page - first) >> child_shift();
    }
    [[nodiscard]] Subtree child(std::size_t index) const {
        return {first + (static_cast<std::uint32_t>(index) << child_shift()), level - 1};
    }
};

using Pages = std::span<const std::uint32_t>;

/// Takes from the front of the sorted `pages` those that lie under one child.
Pages take_pages_of(Pages& pages, const Subtree& parent, std::size_t child) {
    std::size_t count = 0;
    while (count < pages.size() && parent.child_of(pages[count]) == child) {
        ++count;
    }
    const Pages taken = pages.first(count);
    pages = pages.subspan(count);
    return taken;
}

const PageNode* child_at(const PageNode* node, std::size_t index) {
    return node != nullptr ? static_cast<const Branch*>(node)->children[index].get() : nullptr;
}

struct Writer {
    std::span<const std::byte> live;
    std::size_t page_bytes;
    PoolAllocator<Branch> branches;
    PoolAllocator<Page> pages;
    std::size_t copied = 0;

    /// A copy of `old` in which the marked pages are the live ones.
    // NOLINTNEXTLINE(misc-no-recursion): as deep as `levels`.
    std::shared_ptr<const PageNode> write(const PageNode* old, Subtree subtree, Pages marked) {
        if (subtree.level == 0) {
            const auto rest = live.subspan(subtree.first * page_bytes);
            auto page =
                std::allocate_shared<Page>(pages, rest.first(std::min(page_bytes, rest.size())));
            copied += page->size;
            return page;
        }
        auto node = std::allocate_shared<Branch>(branches);
        if (old != nullptr) {
            *node = *static_cast<const Branch*>(old);
        }
        while (!marked.empty()) {
            const std::size_t child = subtree.child_of(marked.front());
            node->size = std::max(node->size, child + 1);
            node->children[child] = write(child_at(old, child), subtree.child(child),
                                          take_pages_of(marked, subtree, child));
        }
        copied += node->size * sizeof(node->children[0]);
        return node;
    }
};

struct Reader {
    std::span<std::byte> live;
    std::size_t page_bytes;
    std::size_t copied = 0;

    /// Copies out the pages of `wanted` that are marked, or that `held` does not share.
    // NOLINTNEXTLINE(misc-no-recursion): as deep as `levels`.
    void read(const PageNode* wanted, const PageNode* held, Subtree subtree, Pages marked) {
        if (wanted == nullptr || (wanted == held && marked.empty())) {
            return;
        }
        if (subtree.level == 0) {
            std::memcpy(&live[subtree.first * page_bytes],
                        static_cast<const Page*>(wanted)->bytes.data(), wanted->size);
            copied += wanted->size;
            return;
        }
        for (std::size_t child = 0; child < wanted->size; ++child) {
            read(child_at(wanted, child), child_at(held, child), subtree.child(child),
                 take_pages_of(marked, subtree, child));
        }
    }
};

}  // namespace

std::size_t PageHistory::save(std::span<const std::byte> live, PageImage& into) {
    std::size_t copied = 0;
    if (!marked_.empty()) {
        if (!page_pool_) {
            branch_pool_ = std::make_shared<BlockPool>();
            page_pool_ = std::make_shared<BlockPool>();
        }
        Writer writer{live, page_bytes_, PoolAllocator<Branch>(branch_pool_),
                      PoolAllocator<Page>(page_pool_)};
        std::sort(marked_.begin(), marked_.end());
        base_ = writer.write(base_.get(), {}, marked_);
        clear_marks();
        copied = writer.copied;
    }
    into = {base_, live.size()};
    return copied;
}

std::size_t PageHistory::restore(const PageImage& image, std::span<std::byte> live) {
    Reader reader{live, page_bytes_};
    std::sort(marked_.begin(), marked_.end());
    reader.read(image.root.get(), base_.get(), {}, marked_);
    base_ = image.root;
    clear_marks();
    return reader.copied;
}

void PageHistory::clear_marks() {
    for (const std::uint32_t page : marked_) {
        is_marked_[page] = 0;
    }
    marked_.clear();
}

}  // namespace isostep
