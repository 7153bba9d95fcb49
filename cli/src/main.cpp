#include "isostep/cli.hpp"

int main(int argc, char** argv) { return isostep::cli::run_program(argc, argv); }
