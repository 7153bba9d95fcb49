// For a Node3D of Godot 4. It takes a seat, and moves a cube for each body. The axes are Isostep's.
using System.Collections.Generic;
using System.Threading.Tasks;
using Godot;

public partial class IsostepMatch : Node3D
{
    [Export] public string Address { get; set; } = "ws://127.0.0.1:8080";
    [Export] public string WorldId { get; set; } = "arena";

    private readonly Dictionary<uint, Node3D> cubes = new();
    private Isostep.Client client;

    public override async void _Ready() =>
        client = await Task.Run(() => Isostep.Client.Join(Address, WorldId, new() { Predicts = true }));

    public override void _Process(double delta)
    {
        if (client == null)
        {
            return;
        }
        Vector2 move = Input.GetVector("ui_left", "ui_right", "ui_up", "ui_down") * Isostep.PlayerInput.AxisMax;
        client.SetInput(new() { MoveX = (int)move.X, MoveZ = (int)move.Y });
        client.Update();
        foreach (Isostep.Pose pose in client.World.Poses())
        {
            if (!cubes.TryGetValue(pose.Id, out Node3D cube))
            {
                AddChild(cube = cubes[pose.Id] = new MeshInstance3D { Mesh = new BoxMesh() });
            }
            var (p, q) = (pose.Position, pose.Rotation);
            cube.Position = new((float)p.X, (float)p.Y, (float)p.Z);
            cube.Quaternion = new(q.X, q.Y, q.Z, q.W);
        }
    }

    public override void _ExitTree() => client?.Dispose();
}
