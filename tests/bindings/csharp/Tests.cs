// The C# binding. With an address and a world, it also plays there. It needs no package.
using System;
using System.Numerics;
using Isostep;

Tests.ABallFallsAsPhysicsSaysAndRestsWhereARayFindsIt();
Tests.CommandsChangeMomentumAndPose();
Tests.ARestoreAndASnapshotGoOnAlike();
Tests.RulesRunInsideTheTickAndTheirExceptionComesBack();
Tests.EachMistakeIsTheUsualException();
Tests.ASteadyTickMakesNoGarbage();
if (args.Length == 2)
{
    Tests.PlayingMakesNoGarbage(args[0], args[1]);
}
Console.WriteLine("passed");

internal static class Tests
{
    private const string Arena = "examples/scenes/arena.json";

    public static void ABallFallsAsPhysicsSaysAndRestsWhereARayFindsIt()
    {
        using World world = BallOverFloor();
        world.Step(30);
        Expect(world.TryGetBody(2, out Body ball) && ball.Pose.Awake && ball.Enabled, "it is awake");
        Near(ball.LinearVelocity.Y, -9.81 / 2, "its speed after half a second");
        world.Step(300);
        Near(world.Poses()[1].Position.Y, 1, "its height at rest");
        Expect(world.CastRay(new(0, 9, 0), new(0, -20, 0), out Hit hit) && hit.Shape.BodyId == 2, "a hit");
        Near(hit.Distance, 7.5, "the ray's length");
        Expect(world.BodyName(2) == "bäll" && world.Tick == 330 && world.TickRate == 60, "its name");
        Expect(!world.TryGetBody(9, out _) && world.Bodies()[0].Type == BodyType.Static, "the others");
    }

    public static void CommandsChangeMomentumAndPose()
    {
        using World world = BallOverFloor();
        world.ApplyImpulse(2, new(6, 0, 0));
        uint copy = world.CopyBody(2, new Position(0, 20, 0));
        world.SetVelocity(2, angular: new(0, 1, 0));
        world.TeleportBody(2, rotation: new(0, 1, 0, 0));
        ReadOnlySpan<Body> bodies = world.Bodies();
        Near(bodies[1].LinearVelocity.X, 3, "an impulse over the mass");
        Near(bodies[1].AngularVelocity.Y + bodies[1].Pose.Rotation.Y, 2, "its spin and turn");
        Expect(bodies[2].Pose.Id == copy && bodies[2].Pose.Position.Y == 20, "the copy");
    }

    public static void ARestoreAndASnapshotGoOnAlike()
    {
        using World world = World.FromFile(Arena);
        world.Save(4);
        using World other = World.FromSnapshot(world.Snapshot(), workers: 2);
        PlayerInput input = new() { MoveZ = -PlayerInput.AxisMax };
        input.SetData(new byte[] { 7 });
        ulong Run(World each)
        {
            each.SetInput(1, input);
            each.Step(90);
            return each.Hash;
        }
        ulong first = Run(world);
        world.Restore(4);
        Expect(Run(world) == first && Run(other) == first, "one hash");
        Expect(world.Seats()[0].Input.MoveZ == input.MoveZ, "the seat's input");
        Expect(world.Seats()[0].Input.CopyDataTo(new byte[32]) == 1, "its data");
    }

    public static void RulesRunInsideTheTickAndTheirExceptionComesBack()
    {
        Counting rules = new();
        using World world = World.FromScene(Counting.Scene, rules);
        GC.Collect();
        world.SetOccupied(1, true);
        world.SendMessage(1, new byte[] { 5, 6 });
        world.Step();
        Expect(world.Seats()[0].Occupied && world.GameData()[0] == 1, "the join and the score");
        WorldEvent echo = world.Events()[0];
        Expect(echo.Kind == EventKind.Game && echo.GameKind == 3 && world.EventData(0)[1] == 6, "the echo");
        Throws<ArgumentException>(() => _ = rules.Kept!.Tick);
        world.SendMessage(1, default);
        Expect(Throws<IsostepException>(() => world.Step()).InnerException is FormatException, "the cause");
    }

    public static void EachMistakeIsTheUsualException()
    {
        World world = BallOverFloor();
        Expect(Throws<ArgumentException>(() => world.ApplyForce(2, new(float.NaN))).Message.Contains("force"), "a name");
        Throws<ArgumentNullException>(() => world.CreateBody(null!));
        Throws<ArgumentException>(() => world.Advance(new byte[] { 0x22, 0x7f }));
        Throws<ArgumentException>(() => World.FromFile("a\0b"));
        Expect(Throws<IsostepException>(() => world.Restore(1)).Code == Code.NotFound, "no save");
        Throws<IsostepException>(() => Replay.Run("no such file"));
        world.Dispose();
        world.Dispose();
        Throws<ObjectDisposedException>(() => world.Step());
    }

    public static void ASteadyTickMakesNoGarbage()
    {
        using World world = World.FromScene(Counting.Scene, new Counting());
        world.CreateBody(new() { Shapes = { ShapeDef.Sphere(1) } });
        ExpectNoGarbage(() =>
        {
            world.SetInput(1, new() { MoveX = 1 });
            world.Step();
            _ = (world.Poses().Length, world.Events().Length, world.Hash, world.Tick);
        });
    }

    public static void PlayingMakesNoGarbage(string address, string worldId)
    {
        Client client = Client.Join(address, worldId, new() { Predicts = true, Labels = { ["app"] = "tests" } });
        ExpectNoGarbage(() =>
        {
            client.SetInput(default);
            _ = (client.Update(waitMs: 5).Length, client.World.Poses().Length, client.Info.RoundTripMs);
        });
        Expect(client.Info.Active && client.Info.PredictedTick >= client.World.Tick, "it plays");
        client.Leave();
        Throws<InvalidOperationException>(client.SetReady);
        client.Dispose();
        Throws<ObjectDisposedException>(() => client.World.Poses());
    }

    // A list may still grow, or the server reject a late input. So one clean stretch is enough.
    private static void ExpectNoGarbage(Action picture)
    {
        long least = long.MaxValue;
        for (int stretch = 0; stretch < 20 && least > 0; ++stretch)
        {
            long before = GC.GetAllocatedBytesForCurrentThread();
            for (int i = 0; i < 60; ++i)
            {
                picture();
            }
            least = Math.Min(least, GC.GetAllocatedBytesForCurrentThread() - before);
        }
        Expect(least == 0, $"no garbage, but 60 pictures made {least} bytes");
    }

    private static World BallOverFloor()
    {
        World world = new();
        world.CreateBody(new() { Type = BodyType.Static, Shapes = { ShapeDef.Box(new Vector3(9, 0.5f, 9)) } });
        world.CreateBody(new() { Name = "bäll", Mass = 2, Position = new(0, 5, 0), Shapes = { ShapeDef.Sphere(0.5f) } });
        return world;
    }

    private static void Expect(bool holds, string what)
    {
        if (!holds)
        {
            throw new InvalidOperationException($"Expected {what}");
        }
    }

    private static void Near(double value, double expected, string what) =>
        Expect(Math.Abs(value - expected) < 0.01, $"{what} to be {expected}, not {value}");

    private static T Throws<T>(Action action) where T : Exception
    {
        try
        {
            action();
        }
        catch (T exception)
        {
            return exception;
        }
        throw new InvalidProgramException($"Expected {typeof(T).Name}");
    }
}

/// <summary>Its score is the seat that joined last, and it echoes each message.</summary>
internal sealed class Counting : Rules
{
    /// <summary>An encoded Scene with seat 1, and these rules.</summary>
    public static readonly byte[] Scene = { 0x1a, 2, 0x08, 1, 0x3a, 1, (byte)'c' };

    public override string Name => "c";
    public override uint Version => 1;
    public Game? Kept { get; private set; }

    public override void OnJoin(Game game, in Seat seat) => game.SetGameData(stackalloc byte[] { (byte)seat.Id });

    public override void OnMessage(Game game, uint seatId, ReadOnlySpan<byte> data)
    {
        Kept = data.IsEmpty ? throw new FormatException() : game;
        game.EmitEvent(3, seatId, data: data);
    }

    public override PlayerInput? StandIn(Game game, in Seat seat) => new() { Buttons = (uint)game.Random() };
}
