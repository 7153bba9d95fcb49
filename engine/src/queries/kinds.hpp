// The kinds of query. Each has a file of its own, and takes input that has passed its field list.
#pragma once

#include "queries/query_shape.hpp"
#include "queries/search.hpp"

namespace isostep::queries {

void find_ray_hits(const Search& search, const Ray& ray);
void find_shape_hits(const Search& search, const QueryShape& shape, const Vec3& translation);
void find_overlaps(const Search& search, const QueryShape& shape);
void find_closest_points(const Search& search, const ClosestPoint& query);

/// `length` is that of the ray.
std::optional<Finding> ray_hit_on(const Target& target, const Ray& ray, double length);
/// Nothing if it is farther than `max_distance`.
std::optional<Finding> closest_point_of(const Target& target, const Position& point,
                                        double max_distance);

}  // namespace isostep::queries
