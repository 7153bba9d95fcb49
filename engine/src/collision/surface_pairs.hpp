// The narrow phase of shapes on surfaces, where one full test gives several contacts.
#pragma once

namespace isostep {

struct Simulation;

/// Tests the pairs and contacts that the narrow phase has set aside, those of two shapes together.
void test_surface_pairs(Simulation& simulation);

}  // namespace isostep
