// Put it on any object. It takes a seat, and moves a cube for each body.
using System.Collections.Generic;
using System.Threading.Tasks;
using UnityEngine;

public sealed class IsostepMatch : MonoBehaviour
{
    public string address = "ws://127.0.0.1:8080";
    public string worldId = "arena";

    private readonly Dictionary<uint, Transform> cubes = new Dictionary<uint, Transform>();
    private Isostep.Client client;

    private async void Start()
    {
        var options = new Isostep.ClientOptions { Predicts = true, Labels = { ["device"] = SystemInfo.deviceModel } };
        client = await Task.Run(() => Isostep.Client.Join(address, worldId, options));
        if (this == null)
        {
            client.Dispose();
        }
    }

    // Unity's axes are left-handed, so Z is mirrored both ways.
    private void Update()
    {
        if (client == null)
        {
            return;
        }
        client.SetInput(new Isostep.PlayerInput
        {
            MoveX = (int)(Input.GetAxis("Horizontal") * Isostep.PlayerInput.AxisMax),
            MoveZ = (int)(-Input.GetAxis("Vertical") * Isostep.PlayerInput.AxisMax),
        });
        client.Update();
        foreach (Isostep.Pose pose in client.World.Poses())
        {
            if (!cubes.TryGetValue(pose.Id, out Transform cube))
            {
                cube = cubes[pose.Id] = GameObject.CreatePrimitive(PrimitiveType.Cube).transform;
            }
            var (p, q) = (pose.Position, pose.Rotation);
            cube.SetPositionAndRotation(
                new Vector3((float)p.X, (float)p.Y, (float)-p.Z), new Quaternion(-q.X, -q.Y, q.Z, q.W));
        }
    }

    private void OnDestroy() => client?.Dispose();
}
