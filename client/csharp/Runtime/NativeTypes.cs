// The structs of isostep.h that users do not see, and the memory that they point to.
#nullable enable
#pragma warning disable CS0649 // The library writes them.
using System;
using System.Collections.Generic;
using System.Numerics;
using System.Runtime.InteropServices;

namespace Isostep
{
    internal unsafe struct Bytes
    {
        public byte* Data;
        public nuint Size;

        public ReadOnlySpan<byte> Span => new(Data, (int)Size);
    }

    internal unsafe struct NativeNotice
    {
        public ulong Tick, Hash, ServerHash;
        public NoticeKind Kind;
        public Code Code;
        public CloseReason CloseReason;
        public LoadCause LoadCause;
        public byte* Text;
        public Bytes Result;
    }

    internal struct NativeWorldInfo
    {
        public int StructSize;
        public uint TickRate;
        public ulong Tick;
        public uint Finished, SeatCount, RunsRules, RulesVersion;
    }

    internal struct NativeRules
    {
        public int StructSize;
        public uint Version;
        public IntPtr Name, User;
        public IntPtr OnStart, OnLeave, OnJoin, OnMessage, StandIn, BeforeStep, AfterStep;
    }

    internal struct NativeWorldOptions
    {
        public int StructSize;
        public uint Workers;
        public IntPtr File;
        public Bytes Scene, Snapshot;
        public IntPtr Rules;
    }

    internal unsafe struct NativeQueryFilter
    {
        public int StructSize;
        public uint IncludeSensors;
        public ulong Mask;
        public uint* IgnoreBodies;
        public nuint IgnoreBodyCount;
    }

    internal struct NativeShapeDef
    {
        public int StructSize;
        public ShapeKind Kind;
        public ulong Category, Mask;
        public IntPtr AssetId;
        public Vector3 Size, Position;
        public Quaternion Rotation;
        public Vector3 Scale;
        public float Density, Friction;
        public uint HasFriction;
        public float Restitution;
        public uint Tag;
        public int Group;
        public uint Sensor;
    }

    internal struct NativeBodyDef
    {
        public int StructSize;
        public uint Id;
        public IntPtr Name, Shapes;
        public nuint ShapeCount;
        public Position Position;
        public Quaternion Rotation;
        public Vector3 LinearVelocity, AngularVelocity;
        public BodyType Type;
        public float Mass, LinearDamping, AngularDamping;
        public uint Bullet, Disabled;
    }

    internal struct NativeClientOptions
    {
        public int StructSize;
        public uint SeatId;
        public IntPtr Address, WorldId, PlayerId, Token, TlsAuthorities, TlsServerName;
        public Bytes ResumeToken;
        public IntPtr Labels;
        public nuint LabelCount;
        public IntPtr Rules;
        public uint Tls, Spectator, Thin, Predicts, NoUdp, NoReconnect, NotReady, Workers;
        public uint JoinTimeoutMs, ReconnectTimeoutMs, SimulatedRoundTripMs, SimulatedJitterMs;
        public float SimulatedLoss;
        public uint MaxPredictionTicks;
    }

    internal unsafe struct NativeReplay
    {
        public int StructSize;
        public ReplayVerdict Verdict;
        public ulong Tick, Hash;
        public byte* Summary;
    }

    /// <summary>Copies for one call, which stay where they are until it is disposed.</summary>
    internal sealed unsafe class Arena : IDisposable
    {
        private readonly List<IntPtr> blocks = new();

        public IntPtr Copy<T>(ReadOnlySpan<T> items) where T : unmanaged
        {
            IntPtr block = Marshal.AllocHGlobal(checked((items.Length * sizeof(T)) + 1));
            blocks.Add(block);
            items.CopyTo(new Span<T>((void*)block, items.Length));
            return block;
        }

        public Bytes CopyBytes(ReadOnlySpan<byte> bytes) =>
            new() { Data = (byte*)Copy(bytes), Size = (nuint)bytes.Length };

        public IntPtr CopyText(string? text)
        {
            if (text != null && text.Contains('\0'))
            {
                throw new ArgumentException("A text must not hold the character 0.");
            }
            return text == null ? IntPtr.Zero : Copy<byte>(Native.Utf8.GetBytes(text + "\0"));
        }

        public void Dispose() => blocks.ForEach(Marshal.FreeHGlobal);
    }

    /// <summary>A list that the library fills. It grows, and is otherwise used again.</summary>
    internal sealed unsafe class Rows<T> where T : unmanaged
    {
        public delegate Code Filler(Handle handle, T* rows, nuint capacity, out nuint count);

        private readonly Filler fill;
        private T[] rows = Array.Empty<T>();

        public Rows(Filler filler) => fill = filler;

        public ReadOnlySpan<T> Read(Handle handle)
        {
            while (true)
            {
                fixed (T* first = rows)
                {
                    Code code = fill(handle, first, (nuint)rows.Length, out nuint count);
                    if (code != Code.OutOfRange || count <= (nuint)rows.Length)
                    {
                        handle.Check(code);
                        return rows.AsSpan(0, (int)count);
                    }
                    rows = new T[count + (count / 2)];
                }
            }
        }
    }
}
