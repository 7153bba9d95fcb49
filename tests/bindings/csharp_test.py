"""Runs the tests of csharp/, with a server for them to play on."""

import unittest

from isostep.v1.clock_pb2 import CLOCK_REAL_TIME
from programs import ARENA, BUILD, ProgramTest, dotnet_program


class CSharp(ProgramTest):
    def test_its_own_tests_pass(self):
        self.serve()
        self.backend.create_world("arena", ARENA, clock=CLOCK_REAL_TIME)
        tests = self.start(
            *dotnet_program("Tests"), self.grpc, "arena", LD_LIBRARY_PATH=BUILD / "lib"
        )
        self.assertEqual(self.finish(tests), "passed\n")


if __name__ == "__main__":
    unittest.main()
