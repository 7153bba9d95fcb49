// A predicting player that walks round the nearest crate, and pushes it into the goal.
using System;
using System.IO;
using System.Linq;
using System.Numerics;
using System.Text;
using Isostep;

if (args.Length != 3)
{
    Console.Error.WriteLine("usage: Bot ws://HOST:PORT WORLD TOKEN_FILE");
    return 2;
}
ClientOptions options = new() { Predicts = true, Token = File.ReadAllText(args[2]) };
using Client client = Client.Join(args[0], args[1], options);
if (client.Info.Active && !client.World.RunsRules)
{
    Console.Error.WriteLine("the library that was loaded is not the game's");
    return 2;
}
while (true)
{
    client.SetInput(Steer(client.World, client.Info.SeatId));
    foreach (Notice notice in client.Update(waitMs: 10))
    {
        if (notice.Kind == NoticeKind.Desynced)
        {
            Console.WriteLine($"desync at tick {notice.Tick}");
        }
        else if (notice.Kind == NoticeKind.Ended)
        {
            string score = Encoding.UTF8.GetString(notice.Result.Span);
            Console.WriteLine(notice.Code == Code.Ok ? $"score {score}" : notice.Text);
            return notice.Code == Code.Ok ? 0 : 3;
        }
    }
}

static PlayerInput Steer(WorldReader world, uint seatId)
{
    Pose[] crates = Array.FindAll(world.Poses().ToArray(), it => world.BodyName(it.Id) == "Crate");
    if (crates.Length == 0 || !world.TryGetSeat(seatId, out Seat seat) ||
        !world.TryGetBody(seat.BodyId, out Body body))
    {
        return default;
    }
    Complex me = OnFloor(body.Pose);
    Complex crate = crates.Select(OnFloor).MinBy(each => (each - me).Magnitude);
    // The goal is at 0, so this is the angle by which the bot must go round to be behind the crate.
    double turn = (crate / (me - crate)).Phase;
    double bearing = (me - crate).Phase + Math.Clamp(turn, -1, 1);
    Complex aim = Math.Abs(turn) < 0.4 ? crate : crate + Complex.FromPolarCoordinates(1.5, bearing);
    Complex move = Complex.FromPolarCoordinates(PlayerInput.AxisMax, (aim - me).Phase);
    return new() { MoveX = (int)move.Real, MoveZ = (int)move.Imaginary };
}

static Complex OnFloor(Pose pose) => new(pose.Position.X, pose.Position.Z);
