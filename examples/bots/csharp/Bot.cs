// A predicting player that steers in circles until the match ends, and prints each tick's hash.
using System;
using Isostep;

if (args.Length != 2)
{
    Console.Error.WriteLine("usage: Bot ADDRESS WORLD");
    return 2;
}
using Client client = Client.Join(args[0], args[1], new() { Predicts = true });
Console.WriteLine($"runs rules: {(client.World.RunsRules ? "yes" : "no")}");
while (true)
{
    client.SetInput(new() { MoveZ = -PlayerInput.AxisMax, ViewYaw = (uint)(client.World.Tick * 300 % 65536) });
    foreach (Notice notice in client.Update(waitMs: 10))
    {
        if (notice.Kind is NoticeKind.Ticked or NoticeKind.Desynced)
        {
            Console.WriteLine($"tick {notice.Tick} {notice.Hash:x16}");
        }
        else if (notice.Kind == NoticeKind.Ended)
        {
            Console.Error.Write(notice.Text);
            return notice.Code == Code.Ok ? 0 : 3;
        }
    }
}
