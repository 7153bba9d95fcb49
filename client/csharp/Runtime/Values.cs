// The fixed structs of isostep.h. Each has its members in the same order.
#nullable enable
using System;
using System.Numerics;
using System.Runtime.InteropServices;

namespace Isostep
{
    /// <summary>A place in the world, in metres. Y is up, and the axes are right-handed.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public readonly struct Position
    {
        public Position(double x, double y, double z) => (X, Y, Z) = (x, y, z);

        public double X { get; }
        public double Y { get; }
        public double Z { get; }

        public override string ToString() => FormattableString.Invariant($"({X}, {Y}, {Z})");
    }

    [StructLayout(LayoutKind.Sequential)]
    public readonly struct Pose
    {
        public Position Position { get; }
        public Quaternion Rotation { get; }
        public uint Id { get; }
        private readonly uint awake;

        public bool Awake => awake != 0;
    }

    public enum BodyType { Unspecified, Static, Kinematic, Dynamic }

    [StructLayout(LayoutKind.Sequential)]
    public readonly struct Body
    {
        public Pose Pose { get; }
        public Vector3 LinearVelocity { get; }
        public Vector3 AngularVelocity { get; }
        public BodyType Type { get; }
        private readonly uint enabled;

        public bool Enabled => enabled != 0;
    }

    /// <summary>What a player does on one tick, as in isostep.v1.Input.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe struct PlayerInput
    {
        public const int AxisMax = 32767;
        public const int MaxDataSize = 32;

        public int MoveX { get; set; }
        public int MoveY { get; set; }
        public int MoveZ { get; set; }
        public uint Buttons { get; set; }
        public uint ViewYaw { get; set; }
        public int ViewPitch { get; set; }
        private int dataSize;
        private fixed byte data[MaxDataSize];

        public void SetData(ReadOnlySpan<byte> bytes)
        {
            fixed (byte* own = data)
            {
                bytes.CopyTo(new Span<byte>(own, MaxDataSize));
            }
            dataSize = bytes.Length;
        }

        /// <summary>Returns how many bytes there are.</summary>
        public int CopyDataTo(Span<byte> bytes)
        {
            fixed (byte* own = data)
            {
                new Span<byte>(own, dataSize).CopyTo(bytes);
            }
            return dataSize;
        }
    }

    [StructLayout(LayoutKind.Sequential)]
    public readonly struct Seat
    {
        public uint Id { get; }
        public uint BodyId { get; }
        private readonly uint occupied;
        private readonly uint dropped;
        private readonly uint reserved;
        /// <summary>Of the last tick.</summary>
        public PlayerInput Input { get; }

        public bool Occupied => occupied != 0;
        public bool Dropped => dropped != 0;
        public bool Reserved => reserved != 0;
    }

    public enum EventKind
    {
        Unspecified,
        Wake,
        ContactBegin,
        Hit,
        ContactEnd,
        SensorEnter,
        SensorExit,
        JointBreak,
        OutOfBounds,
        Sleep,
        /// <summary>One that the rules emitted, with GameKind, SeatId, A.BodyId and Data.</summary>
        Game = 1000,
        /// <summary>A game message, with SeatId and Data.</summary>
        Message,
    }

    public enum Certainty { Unspecified, Predicted, Confirmed, Cancelled }

    [StructLayout(LayoutKind.Sequential)]
    public readonly struct ShapeRef
    {
        public uint BodyId { get; }
        public uint Shape { get; }
        public uint Child { get; }
        /// <summary>Of its material.</summary>
        public uint Tag { get; }
    }

    /// <summary>Something that happened in a tick. A member that its kind does not have is 0.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public readonly struct WorldEvent
    {
        public ulong Tick { get; }
        /// <summary>A predicting client tells of an event again as its certainty changes, under this.</summary>
        public ulong Id { get; }
        public Position Point { get; }
        public Vector3 Normal { get; }
        public float Speed { get; }
        public EventKind Kind { get; }
        public Certainty Certainty { get; }
        private readonly uint isNew;
        public ShapeRef A { get; }
        public ShapeRef B { get; }
        public uint JointId { get; }
        public uint SeatId { get; }
        public uint GameKind { get; }
        internal Bytes Data { get; }

        /// <summary>It has not been told before: play its sound.</summary>
        public bool IsNew => isNew != 0;
    }

    [StructLayout(LayoutKind.Sequential)]
    public readonly struct Hit
    {
        public Position Point { get; }
        public Vector3 Normal { get; }
        public float Distance { get; }
        public float Fraction { get; }
        public ShapeRef Shape { get; }
        public uint Triangle { get; }
    }

    public enum NoticeKind
    {
        Unspecified,
        /// <summary>The state was replaced, and has the server's hash.</summary>
        Loaded,
        /// <summary>It moved on by a tick, and has the server's hash.</summary>
        Ticked,
        /// <summary>The replica's hash is not ServerHash. It stands still until it is loaded again.</summary>
        Desynced,
        /// <summary>The text is the server's summary of that desync.</summary>
        Audited,
        Reconnecting,
        InputRejected,
        BecameThin,
        /// <summary>The last. Its code is Ok if the client left, or the match is over.</summary>
        Ended,
        Resumed,
    }

    public enum LoadCause { Unspecified, Join, Desync, Reset, Resume }

    /// <summary>As isostep.v1.CloseReason.</summary>
    public enum CloseReason
    {
        Unspecified, Left, Refused, BadRequest, TooSlow, Flooding, SeatDestroyed, WorldDestroyed,
        WorldFailed, ServerStopping, Finished, Kicked, Replaced, Unauthorized, ServerRestarting, Moved,
    }

    /// <summary>What has become of a client. Pass over a kind that you do not know.</summary>
    public readonly unsafe struct Notice
    {
        internal Notice(in NativeNotice native)
        {
            (Tick, Hash, ServerHash) = (native.Tick, native.Hash, native.ServerHash);
            (Kind, Code) = (native.Kind, native.Code);
            (CloseReason, LoadCause) = (native.CloseReason, native.LoadCause);
            Text = Native.TextAt(native.Text);
            Result = native.Result.Span.ToArray();
        }

        public ulong Tick { get; }
        public ulong Hash { get; }
        public ulong ServerHash { get; }
        public NoticeKind Kind { get; }
        public Code Code { get; }
        /// <summary>Of Ended, if the server gave one.</summary>
        public CloseReason CloseReason { get; }
        public LoadCause LoadCause { get; }
        public string Text { get; }
        /// <summary>Of a match that is over.</summary>
        public ReadOnlyMemory<byte> Result { get; }
    }

    [StructLayout(LayoutKind.Sequential)]
    public readonly struct ClientInfo
    {
        private readonly int structSize;
        /// <summary>0 for a spectator.</summary>
        public uint SeatId { get; }
        private readonly uint active;
        private readonly uint thin;
        private readonly uint paused;
        private readonly uint usesUdp;
        public ulong PredictedTick { get; }
        public ulong Rollbacks { get; }
        public ulong Reconnects { get; }
        public ulong MissingInputs { get; }
        public float RoundTripMs { get; }
        public float JitterMs { get; }
        public float Loss { get; }
        public uint InputDelayTicks { get; }

        /// <summary>The session has not ended.</summary>
        public bool Active => active != 0;
        public bool Thin => thin != 0;
        public bool Paused => paused != 0;
        public bool UsesUdp => usesUdp != 0;

        internal ClientInfo(int size) : this() => structSize = size;
    }
}
