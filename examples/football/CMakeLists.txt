isostep_add_game(football SOURCES football.cpp HEADER football.hpp RULES football::Football)
