#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;
using System.Numerics;

namespace Isostep
{
    public enum ShapeKind { Unspecified, Sphere, Capsule, Box, Asset }

    public sealed class ShapeDef
    {
        private ShapeDef(ShapeKind kind, Vector3 size, string? assetId = null) =>
            (Kind, Size, AssetId) = (kind, size, assetId);

        public static ShapeDef Sphere(float radius) => new(ShapeKind.Sphere, new(radius));
        public static ShapeDef Box(Vector3 halfExtents) => new(ShapeKind.Box, halfExtents);
        public static ShapeDef Asset(string id) => new(ShapeKind.Asset, default, id);
        public static ShapeDef Capsule(float radius, float halfHeight) =>
            new(ShapeKind.Capsule, new(radius, halfHeight, radius));

        public ShapeKind Kind { get; }
        public Vector3 Size { get; }
        public string? AssetId { get; }
        /// <summary>Within the body.</summary>
        public Vector3 Position { get; set; }
        public Quaternion Rotation { get; set; } = Quaternion.Identity;
        /// <summary>0 is that of water.</summary>
        public float Density { get; set; }
        public float Friction { get; set; } = 0.6f;
        public float Restitution { get; set; }
        public Vector3 Scale { get; set; } = Vector3.One;
        public uint Tag { get; set; }
        /// <summary>0 is the first category, and a mask of all.</summary>
        public ulong Category { get; set; }
        public ulong Mask { get; set; }
        public int Group { get; set; }
        public bool Sensor { get; set; }
    }

    public sealed class BodyDef
    {
        /// <summary>0 asks the world to assign one.</summary>
        public uint Id { get; set; }
        public string? Name { get; set; }
        public BodyType Type { get; set; } = BodyType.Dynamic;
        public IList<ShapeDef> Shapes { get; } = new List<ShapeDef>();
        public Position Position { get; set; }
        public Quaternion Rotation { get; set; } = Quaternion.Identity;
        public Vector3 LinearVelocity { get; set; }
        public Vector3 AngularVelocity { get; set; }
        /// <summary>From the shapes if 0.</summary>
        public float Mass { get; set; }
        public float LinearDamping { get; set; }
        public float AngularDamping { get; set; }
        public bool Bullet { get; set; }
        public bool Enabled { get; set; } = true;
    }

    /// <summary>A world that takes commands. Each takes effect at once, or throws and changes nothing.</summary>
    public unsafe class WorldEditor : WorldReader
    {
        internal WorldEditor(Handle handle) : base(handle) { }

        public uint CreateBody(BodyDef body)
        {
            _ = body ?? throw new ArgumentNullException(nameof(body));
            using Arena arena = new();
            NativeShapeDef[] shapes = body.Shapes.Select(shape => Describe(shape, arena)).ToArray();
            NativeBodyDef native = new()
            {
                StructSize = sizeof(NativeBodyDef),
                Id = body.Id,
                Name = arena.CopyText(body.Name),
                Shapes = arena.Copy<NativeShapeDef>(shapes),
                ShapeCount = (nuint)shapes.Length,
                Position = body.Position,
                Rotation = body.Rotation,
                LinearVelocity = body.LinearVelocity,
                AngularVelocity = body.AngularVelocity,
                Type = body.Type,
                Mass = body.Mass,
                LinearDamping = body.LinearDamping,
                AngularDamping = body.AngularDamping,
                Bullet = body.Bullet ? 1u : 0u,
                Disabled = body.Enabled ? 0u : 1u,
            };
            Handle.Check(Native.isostep_world_create_body(Handle, native, out uint id));
            return id;
        }

        public uint CopyBody(uint templateBodyId, Position? position = null, Quaternion? rotation = null)
        {
            (Position at, Quaternion turn) = (position ?? default, rotation ?? default);
            Handle.Check(Native.isostep_world_copy_body(Handle, templateBodyId,
                position.HasValue ? &at : null, rotation.HasValue ? &turn : null, out uint id));
            return id;
        }

        public void DestroyBody(uint id) => Handle.Check(Native.isostep_world_destroy_body(Handle, id));

        public void TeleportBody(uint id, Position? position = null, Quaternion? rotation = null)
        {
            (Position at, Quaternion turn) = (position ?? default, rotation ?? default);
            Handle.Check(Native.isostep_world_teleport_body(Handle, id,
                position.HasValue ? &at : null, rotation.HasValue ? &turn : null));
        }

        public void SetVelocity(uint id, Vector3? linear = null, Vector3? angular = null)
        {
            (Vector3 move, Vector3 spin) = (linear ?? default, angular ?? default);
            Handle.Check(Native.isostep_world_set_velocity(Handle, id,
                linear.HasValue ? &move : null, angular.HasValue ? &spin : null));
        }

        /// <summary>At a point in the world, or else at the centre of mass.</summary>
        public void ApplyImpulse(uint id, Vector3 impulse, Position? point = null)
        {
            Position at = point ?? default;
            Handle.Check(Native.isostep_world_apply_impulse(Handle, id, impulse, point.HasValue ? &at : null));
        }

        /// <summary>Likewise. It lasts for the next step.</summary>
        public void ApplyForce(uint id, Vector3 force, Position? point = null)
        {
            Position at = point ?? default;
            Handle.Check(Native.isostep_world_apply_force(Handle, id, force, point.HasValue ? &at : null));
        }

        public void SetGameData(ReadOnlySpan<byte> data)
        {
            fixed (byte* bytes = data)
            {
                Handle.Check(Native.isostep_world_set_game_data(Handle, bytes, (nuint)data.Length));
            }
        }

        public void EmitEvent(uint gameKind, uint seatId = 0, uint bodyId = 0, ReadOnlySpan<byte> data = default)
        {
            fixed (byte* bytes = data)
            {
                Handle.Check(
                    Native.isostep_world_emit_event(Handle, gameKind, seatId, bodyId, bytes, (nuint)data.Length));
            }
        }

        public void Finish(ReadOnlySpan<byte> result)
        {
            fixed (byte* bytes = result)
            {
                Handle.Check(Native.isostep_world_finish(Handle, bytes, (nuint)result.Length));
            }
        }

        /// <summary>Any commands, as an encoded isostep.v1.Batch. Returns the ids that they create.</summary>
        public uint[] Apply(ReadOnlySpan<byte> batch)
        {
            using Arena arena = new();
            Bytes own = arena.CopyBytes(batch);
            Rows<uint> ids = new((Handle world, uint* to, nuint room, out nuint count) =>
                Native.isostep_world_apply(world, own.Data, own.Size, to, room, out count));
            return ids.Read(Handle).ToArray();
        }

        private static NativeShapeDef Describe(ShapeDef? shape, Arena arena) => new()
        {
            StructSize = sizeof(NativeShapeDef),
            Kind = shape?.Kind ?? throw new ArgumentNullException(nameof(shape)),
            Sensor = shape.Sensor ? 1u : 0u,
            Size = shape.Size,
            Position = shape.Position,
            Rotation = shape.Rotation,
            Density = shape.Density,
            Friction = shape.Friction,
            HasFriction = 1,
            Restitution = shape.Restitution,
            Scale = shape.Scale,
            Tag = shape.Tag,
            Category = shape.Category,
            Mask = shape.Mask,
            Group = shape.Group,
            AssetId = arena.CopyText(shape.AssetId),
        };
    }
}
