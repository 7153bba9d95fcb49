#include "solids.hpp"

#include "bhaskara.hpp"

namespace isostep::bench {

Vec3 rounded(double x, double y, double z) {
    return {static_cast<float>(x), static_cast<float>(y), static_cast<float>(z)};
}

Hull prism(int sides, double radius, double bottom, double top) {
    Hull hull;
    for (int k = 0; k < sides; ++k) {
        const Turn turn = bhaskara(360.0 * k / sides);
        for (const double y : {bottom, top}) {
            hull.points.push_back(rounded(radius * turn.cos, y, radius * turn.sin));
        }
    }
    return hull;
}

Mesh sheet(std::uint32_t columns, std::uint32_t rows,
           const std::function<Vec3(double column, double row)>& corner) {
    Mesh mesh;
    for (std::uint32_t column = 0; column <= columns; ++column) {
        for (std::uint32_t row = 0; row <= rows; ++row) {
            const Vec3 point = corner(column, row);
            mesh.vertices.insert(mesh.vertices.end(), {point.x, point.y, point.z});
            if (column < columns && row < rows) {
                const std::uint32_t low = column * (rows + 1) + row;
                const std::uint32_t high = low + rows + 2;
                mesh.indices.insert(mesh.indices.end(), {low, low + 1, high, high, high - 1, low});
            }
        }
    }
    return mesh;
}

}  // namespace isostep::bench
