// Every kind of query, with every form of shape, against every form of target. Each answer is held
// against the gaps to all shapes and triangles, found by trying every separating direction.
#include <map>

#include "engine/queries/zoo.hpp"

namespace isostep::test {
namespace {

using samples::Random;

constexpr double error_m = 1e-5;
constexpr double skin_m = 0.001;
constexpr double infinity = std::numeric_limits<double>::infinity();

/// All that a model covers as it moves from one offset to another.
Model swept(const Model& model, const Vec3d& from, const Vec3d& to) {
    Model all = model;
    for (Vec3d& vertex : all.vertices) {
        vertex += from;
    }
    if (length_squared(to - from) == 0) {
        return all;
    }
    const std::size_t count = model.vertices.size();
    for (std::size_t index = 0; index < count; ++index) {
        all.vertices.push_back(model.vertices[index] + to);
        all.edges.push_back({index, count + index});
    }
    for (const auto& [tail, head] : model.edges) {
        all.edges.push_back({count + tail, count + head});
        all.face_normals.push_back(cross(model.vertices[head] - model.vertices[tail], to - from));
    }
    return all;
}

/// Whether a plane along the axes parts them by a wide margin, which spares the slow search.
bool far_apart(const Model& a, const Model& b, double margin) {
    for (const Vec3d& axis : {Vec3d{1, 0, 0}, Vec3d{0, 1, 0}, Vec3d{0, 0, 1}}) {
        if (max(gap_along(a, b, axis), gap_along(a, b, -axis)) > margin) {
            return true;
        }
    }
    return false;
}

/// The least signed distance between two lists of facets as the second moves, or `cap` if that is
/// less.
double least_gap(const std::vector<Facet>& fixed, const std::vector<Facet>& moving,
                 const Vec3d& from = {}, const Vec3d& to = {}, double cap = 0.01) {
    double least = cap;
    for (const Facet& part : moving) {
        const Model covered = swept(part.model, from, to);
        for (const Facet& facet : fixed) {
            if (!far_apart(facet.model, covered, cap)) {
                least = min(least, widest_gap(facet.model, covered).size);
            }
        }
    }
    return least;
}

/// Whether the moving facets are never deeper than the skin in the fixed ones. All that one covers
/// can be deeper than it is at any moment, so a pair in doubt has its moment found by thirds.
bool only_grazes(const std::vector<Facet>& fixed, const std::vector<Facet>& moving,
                 const Vec3d& way) {
    for (const Facet& part : moving) {
        for (const Facet& facet : fixed) {
            const auto gap = [&](double share) {
                return least_gap({facet}, {part}, way * share, way * share, infinity);
            };
            if (least_gap({facet}, {part}, {}, way) > -skin_m) {
                continue;
            }
            double from = 0;
            double to = 1;
            while (to - from > 1e-7) {
                const double early = from + (to - from) / 3;
                const double late = to - (to - from) / 3;
                std::tie(from, to) =
                    gap(early) < gap(late) ? std::pair(from, late) : std::pair(early, to);
            }
            if (gap(from) < -skin_m - error_m) {
                return false;
            }
        }
    }
    return true;
}

std::vector<Facet> point_at(const Vec3d& point) { return {{{.vertices = {point}}}}; }

/// Those that the hit names, which must have its tag.
std::vector<Facet> named_facets(const Exhibit& exhibit, const Hit& hit) {
    std::vector<Facet> named;
    for (const Facet& facet : exhibit.facets) {
        if (facet.first_triangle <= hit.triangle && hit.triangle <= facet.last_triangle) {
            EXPECT_EQ(hit.tag, facet.tag);
            named.push_back(facet);
        }
    }
    return named;
}

/// How nearly the plane across `normal` touches one of each list and parts the two.
double misfit_of_plane(const std::vector<Facet>& fixed, const std::vector<Facet>& moving,
                       const Vec3d& offset, const Vec3& normal, double wanted_gap = 0) {
    EXPECT_NEAR(length(normal), 1, error_m);
    double least = infinity;
    for (const Facet& facet : fixed) {
        for (const Facet& part : moving) {
            const double gap =
                gap_along(facet.model, swept(part.model, offset, offset), widened(normal));
            least = min(least, abs(gap - wanted_gap));
        }
    }
    return least;
}

class BruteForce : public ::testing::TestWithParam<Position> {
protected:
    template <class Trial>
    void for_each_trial(std::uint32_t zoos, std::uint32_t trials_in_each, const Trial& trial) {
        for (std::uint32_t seed = 0; seed < zoos; ++seed) {
            Random random(seed + (GetParam().x == 0 ? 0 : 1000));
            const Zoo zoo(random, GetParam());
            for (std::uint32_t index = 0; index < trials_in_each && !HasFailure(); ++index) {
                SCOPED_TRACE("zoo " + std::to_string(seed) + ", trial " + std::to_string(index));
                trial(zoo, random, Form(index % query_form_count));
            }
        }
    }

    /// Calls `check(exhibit, hit or null)` for each exhibit.
    template <class Check>
    void check_all(const Zoo& zoo, const decltype(Query::kind)& kind, Form form,
                   const Check& check) {
        const std::vector<Hit> hits = must(zoo.world.query({kind, QueryMode::all})).hits;
        std::size_t matched = 0;
        for (const Exhibit& exhibit : zoo.exhibits) {
            const auto hit = std::find_if(hits.begin(), hits.end(), [&](const Hit& each) {
                return std::tie(each.body_id, each.shape, each.child) ==
                       std::tie(exhibit.body_id, exhibit.shape, exhibit.child);
            });
            SCOPED_TRACE(exhibit.body_id);
            check(exhibit, hit == hits.end() ? nullptr : &*hit);
            if (hit != hits.end()) {
                ++matched;
                ++hits_by_forms_[{form, exhibit.body_id}];
            }
        }
        EXPECT_EQ(matched, hits.size());
    }

    void expect_hits_for_all(std::size_t pairs_of_forms) const {
        EXPECT_EQ(hits_by_forms_.size(), pairs_of_forms);
    }

private:
    std::map<std::pair<Form, BodyId>, int> hits_by_forms_;
};

INSTANTIATE_TEST_SUITE_P(Queries, BruteForce,
                         ::testing::Values(Position{}, Position{1e7, -1e7, 1e7}),
                         [](const auto& each) {
                             return each.index == 0 ? "AtTheOrigin" : "FarOut";
                         });

TEST_P(BruteForce, ARayStopsWhereItFirstMeetsEachShape) {
    for_each_trial(4, 100, [&](const Zoo& zoo, Random& random, Form /*form*/) {
        const Vec3d origin = widened(random.within(3));
        const Vec3 translation = random.within(3) - narrowed(origin);
        const std::vector<Facet> tip = point_at(origin);
        const auto check = [&](const Exhibit& exhibit, const Hit* hit) {
            const double at_start = least_gap(exhibit.facets, tip);
            if (hit == nullptr) {
                EXPECT_TRUE(at_start < 0 ||
                            least_gap(exhibit.facets, tip, {}, widened(translation)) > -error_m);
                return;
            }
            const Vec3d way = widened(translation) * hit->fraction;
            const std::vector<Facet> named = named_facets(exhibit, *hit);
            EXPECT_GT(least_gap(exhibit.facets, tip, {}, way), -error_m);
            EXPECT_NEAR(least_gap(named, tip, way, way), 0, error_m);
            EXPECT_LT(misfit_of_plane(named, tip, way, hit->normal), error_m);
            EXPECT_LT(dot(hit->normal, translation), 0);
            EXPECT_NEAR(hit->distance, length(way), error_m);
            EXPECT_TRUE(near(hit->point - zoo.centre, origin + way, error_m));
        };
        check_all(zoo, Ray{zoo.centre + origin, translation}, {}, check);
    });
    expect_hits_for_all(form_count);
}

void check_cast(const Exhibit& exhibit, const std::vector<Facet>& parts, const Vec3d& translation,
                const Hit* hit, const Position& centre) {
    if (hit == nullptr) {
        EXPECT_TRUE(only_grazes(exhibit.facets, parts, translation));
        return;
    }
    const std::vector<Facet> named = named_facets(exhibit, *hit);
    const Vec3d way = translation * hit->fraction;
    const std::vector<Facet> point = point_at(hit->point - centre);
    EXPECT_NEAR(hit->distance, length(way), error_m);
    EXPECT_LT(least_gap(named, point), error_m);
    const double at_start = least_gap(exhibit.facets, parts);
    if (at_start < -skin_m) {
        EXPECT_EQ(hit->fraction, 0);
        EXPECT_LT(misfit_of_plane(named, parts, {}, hit->normal, at_start), error_m);
        return;
    }
    // On its way it may graze another triangle, or graze with another part.
    EXPECT_TRUE(only_grazes(exhibit.facets, parts, way));
    if (exhibit.facets.size() * parts.size() == 1 && hit->fraction > 0) {
        EXPECT_GT(least_gap(exhibit.facets, parts, {}, way), -error_m);
    }
    EXPECT_LT(least_gap(named, parts, way, way), error_m);
    // The point of a shallow overlap at the start is where the shape would touch once pushed out.
    EXPECT_LT(least_gap(parts, point, -way, -way), error_m + max(-at_start, 0.0));
    EXPECT_LT(misfit_of_plane(named, parts, way, hit->normal), skin_m + error_m);
    EXPECT_LT(dot(widened(hit->normal), translation), 0);
}

TEST_P(BruteForce, AShapeStopsWhereItFirstTouchesEachShape) {
    for_each_trial(16, 14, [&](const Zoo& zoo, Random& random, Form form) {
        Specimen shape = random_specimen(random, form, 0.8F);
        const Vec3d origin = widened(random.within(4));
        const ShapeCast cast{shape.geometry, zoo.centre + origin, random.rotation(),
                             random.within(1.5F) - narrowed(origin) * 1.5F};
        shape.place(origin, cast.rotation);
        check_all(zoo, cast, form, [&](const Exhibit& exhibit, const Hit* hit) {
            check_cast(exhibit, shape.facets, widened(cast.translation), hit, zoo.centre);
        });
    });
    expect_hits_for_all(std::size_t{query_form_count} * form_count);
}

TEST_P(BruteForce, AShapeOverlapsThoseThatNoPlanePartsItFrom) {
    for_each_trial(16, 42, [&](const Zoo& zoo, Random& random, Form form) {
        Specimen shape = random_specimen(random, form, 1.5F);
        const Vec3d origin = widened(random.within(2));
        const Overlap overlap{shape.geometry, zoo.centre + origin, random.rotation()};
        shape.place(origin, overlap.rotation);
        check_all(zoo, overlap, form, [&](const Exhibit& exhibit, const Hit* hit) {
            if (hit == nullptr) {
                EXPECT_GT(least_gap(exhibit.facets, shape.facets), -error_m);
            } else {
                EXPECT_LT(least_gap(named_facets(exhibit, *hit), shape.facets), error_m);
            }
        });
    });
    expect_hits_for_all(std::size_t{query_form_count} * form_count);
}

TEST_P(BruteForce, TheClosestPointOfEachShapeIsAsNearAsItsNearestFacet) {
    for_each_trial(4, 40, [&](const Zoo& zoo, Random& random, Form /*form*/) {
        const Vec3d point = widened(random.within(2.5F));
        const float reach = random.between(0, 5);
        const auto check = [&](const Exhibit& exhibit, const Hit* hit) {
            const double gap = least_gap(exhibit.facets, point_at(point), {}, {}, 10);
            if (hit == nullptr) {
                EXPECT_GT(gap, reach - error_m);
                return;
            }
            const Vec3d nearest = hit->point - zoo.centre;
            EXPECT_LE(hit->distance, reach);
            EXPECT_NEAR(hit->distance, max(gap, 0.0), error_m);
            EXPECT_LT(least_gap(named_facets(exhibit, *hit), point_at(nearest)), error_m);
            EXPECT_TRUE(near(nearest + widened(hit->normal * hit->distance), point, error_m));
            EXPECT_NEAR(length(hit->normal), gap > 0 ? 1 : 0, error_m);
        };
        check_all(zoo, ClosestPoint{zoo.centre + point, reach}, {}, check);
    });
    expect_hits_for_all(form_count);
}

TEST_P(BruteForce, ACastFromTenThousandKilometresAwayHitsWhatAShortOneDoes) {
    for_each_trial(4, 28, [&](const Zoo& zoo, Random& random, Form form) {
        const Position middle = zoo.centre + widened(random.within(2));
        const Geometry geometry = random_specimen(random, form, 0.5F).geometry;
        const Quat rotation = random.rotation();
        const Vec3 way = random.direction() * 32;
        const auto hits = [&](bool is_ray, float stretch) {
            const Position start = middle - widened(way * stretch) * 0.5;
            Query query{Ray{start, way * stretch}, QueryMode::all};
            if (!is_ray) {
                query.kind = ShapeCast{geometry, start, rotation, way * stretch};
            }
            return must(zoo.world.query(query)).hits;
        };
        for (const bool is_ray : {true, false}) {
            const std::vector<Hit> expected = hits(is_ray, 1);
            const std::vector<Hit> actual = hits(is_ray, 0x1p20F);
            ASSERT_EQ(actual.size(), expected.size());
            for (std::size_t index = 0; index < actual.size(); ++index) {
                EXPECT_TRUE(near(actual[index].point, expected[index].point, error_m));
                // At an edge two triangles tie, and rounding picks one.
                if (actual[index].triangle == expected[index].triangle) {
                    EXPECT_TRUE(near(actual[index].normal, expected[index].normal, 1e-4));
                }
            }
        }
    });
}

}  // namespace
}  // namespace isostep::test
