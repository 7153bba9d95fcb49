// Builds the hierarchy from the top down, by the binned surface area heuristic (Wald).
#include "geometry/surface/mesh_tree.hpp"

#include <algorithm>
#include <limits>

namespace isostep::geometry {
namespace {

constexpr std::size_t bin_count = 8;
/// From this depth on, runs are halved wherever they lie, which ends within 12 more levels.
constexpr std::uint32_t max_sorted_depth = max_tree_depth - 12;
constexpr float huge = std::numeric_limits<float>::max();
constexpr Aabb no_box{{huge, huge, huge}, {-huge, -huge, -huge}};

struct Item {
    Aabb box{};
    std::uint32_t triangle = 0;

    [[nodiscard]] Vec3 twice_centre() const { return box.lower + box.upper; }
};

using Items = std::span<Item>;

/// Some items, and the box around them.
struct Run {
    Items items{};
    Aabb box{};
};

Run run_of(Items items) {
    Aabb box = no_box;
    for (const Item& item : items) {
        box = merged(box, item.box);
    }
    return {items, box};
}

/// Equal slices across the longest side of the box around the items' centres.
class Slices {
public:
    explicit Slices(Items items) {
        Aabb centres = no_box;
        for (const Item& item : items) {
            centres = merged(centres, {item.twice_centre(), item.twice_centre()});
        }
        const Vec3 size = centres.upper - centres.lower;
        axis_ = size.y > size.x ? &Vec3::y : &Vec3::x;
        axis_ = size.z > size.*axis_ ? &Vec3::z : axis_;
        start_ = centres.lower.*axis_;
        per_length_ = size.*axis_ > 0 ? (bin_count - 0.01) / size.*axis_ : 0;
    }

    [[nodiscard]] bool exist() const { return per_length_ > 0; }

    [[nodiscard]] std::uint32_t of(const Item& item) const {
        const float centre = item.box.lower.*axis_ + item.box.upper.*axis_;
        return static_cast<std::uint32_t>((centre - start_) * per_length_);
    }

private:
    float Vec3::* axis_ = nullptr;
    float start_ = 0;
    double per_length_ = 0;
};

struct Bin {
    Aabb box = no_box;
    std::uint32_t count = 0;

    [[nodiscard]] Bin with(const Bin& other) const {
        return {merged(box, other.box), count + other.count};
    }
    [[nodiscard]] double cost() const { return static_cast<double>(half_area(box)) * count; }
};

std::array<Run, 2> halved(Items items) {
    return {run_of(items.first(items.size() / 2)), run_of(items.subspan(items.size() / 2))};
}

std::array<Run, 2> split(Items items) {
    const Slices slices(items);
    if (!slices.exist()) {
        return halved(items);
    }
    std::array<Bin, bin_count> bins{};
    for (const Item& item : items) {
        Bin& bin = bins[slices.of(item)];
        bin = bin.with({item.box, 1});
    }
    // The first and the last bin are never empty, so neither is a side of any cut.
    std::array<Bin, bin_count> from = bins;
    for (std::size_t bin = bin_count - 1; bin-- > 0;) {
        from[bin] = from[bin].with(from[bin + 1]);
    }
    std::size_t cut = 1;
    Bin before_cut = bins[0];
    Bin before = bins[0];
    for (std::size_t bin = 2; bin < bin_count; ++bin) {
        before = before.with(bins[bin - 1]);
        if (before.cost() + from[bin].cost() < before_cut.cost() + from[cut].cost()) {
            cut = bin;
            before_cut = before;
        }
    }
    // The order that std::partition leaves differs between libraries.
    std::size_t kept = 0;
    for (Item& item : items) {
        if (slices.of(item) < cut) {
            std::swap(item, items[kept++]);
        }
    }
    return {Run{items.first(kept), before_cut.box}, Run{items.subspan(kept), from[cut].box}};
}

bool is_leaf(const Run& run) { return run.items.size() <= MeshTree::max_leaf_size; }

/// Splits the longest run until there is one for each branch. Those left over are empty.
std::array<Run, block_size> quartered(const Run& whole, std::uint32_t depth) {
    std::array<Run, block_size> runs{whole};
    for (std::size_t count = 1; count < block_size; ++count) {
        Run& longest = *std::max_element(runs.begin(), runs.end(), [](const Run& a, const Run& b) {
            return a.items.size() < b.items.size();
        });
        if (is_leaf(longest)) {
            break;
        }
        const auto parts = depth < max_sorted_depth ? split(longest.items) : halved(longest.items);
        longest = parts[0];
        runs[count] = parts[1];
    }
    return runs;
}

/// Leaves the items in the order of the leaves.
std::vector<Branches> build_nodes(Items items) {
    struct Job {
        Run run{};
        std::uint32_t node = 0;
        std::uint32_t depth = 0;
    };
    std::vector<Branches> nodes(1);
    std::vector<Job> jobs{{run_of(items)}};
    while (!jobs.empty()) {
        const Job job = jobs.back();
        jobs.pop_back();
        const std::array<Run, block_size> runs = quartered(job.run, job.depth);
        for (std::size_t slot = 0; slot < block_size && !runs[slot].items.empty(); ++slot) {
            const Run& run = runs[slot];
            auto link = static_cast<std::uint32_t>(nodes.size());
            if (is_leaf(run)) {
                const auto first = static_cast<std::uint32_t>(run.items.data() - items.data());
                const auto size = static_cast<std::uint32_t>(run.items.size());
                link = leaf_link | (first * MeshTree::max_leaf_size + size - 1);
            } else {
                nodes.emplace_back();
                jobs.push_back({run, link, job.depth + 1});
            }
            nodes[job.node].set(slot, run.box, link);
        }
    }
    nodes.shrink_to_fit();
    return nodes;
}

}  // namespace

MeshTree::MeshTree(std::span<const Vec3> vertices, std::span<const MeshTriangle> triangles) {
    std::vector<Item> items(triangles.size());
    for (std::uint32_t index = 0; index < items.size(); ++index) {
        const auto& [a, b, c] = triangles[index].vertices;
        items[index] = {{min(min(vertices[a], vertices[b]), vertices[c]),
                         max(max(vertices[a], vertices[b]), vertices[c])},
                        index};
    }
    nodes_ = build_nodes(items);

    // Vertices are numbered as the leaves first use them, so that neighbours share cache lines.
    constexpr std::uint32_t unused = ~0U;
    std::vector<std::uint32_t> numbers(vertices.size(), unused);
    triangles_.reserve(items.size());
    for (const Item& item : items) {
        for (std::uint32_t& vertex : triangles_.emplace_back(triangles[item.triangle]).vertices) {
            if (numbers[vertex] == unused) {
                numbers[vertex] = static_cast<std::uint32_t>(vertices_.size());
                vertices_.push_back(vertices[vertex]);
            }
            vertex = numbers[vertex];
        }
    }
    vertices_.shrink_to_fit();
}

}  // namespace isostep::geometry
