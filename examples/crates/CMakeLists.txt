cmake_minimum_required(VERSION 3.25)
project(crates CXX)

find_package(isostep REQUIRED COMPONENTS service)
isostep_add_game(crates SOURCES crates.cpp HEADER crates.hpp RULES Crates)
