#include "instance.hpp"

const isostep::Rules* isostep::web::module_rules() { return nullptr; }
