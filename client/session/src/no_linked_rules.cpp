#include "isostep/linked_rules.hpp"

const isostep::Rules* isostep::linked_rules() { return nullptr; }
