#nullable enable
using System;
using System.Numerics;

namespace Isostep
{
    /// <summary>
    /// What can be read of any world. A client's is the predicted one, but for its tick, hash and
    /// snapshot. A span lasts until the same member is next read, so that no reading makes garbage.
    /// </summary>
    public unsafe class WorldReader
    {
        private readonly Rows<Pose> poses = new(Native.isostep_world_poses);
        private readonly Rows<Body> bodies = new(Native.isostep_world_bodies);
        private readonly Rows<Seat> seats = new(Native.isostep_world_seats);
        private readonly Rows<Seat> seatsForSearch = new(Native.isostep_world_seats);
        private readonly Rows<WorldEvent> events = new(Native.isostep_world_events);
        private readonly Rows<WorldEvent> eventsForData = new(Native.isostep_world_events);
        private readonly Rows<byte> gameData = new(Native.isostep_world_game_data);
        private byte[] eventData = Array.Empty<byte>();

        internal WorldReader(Handle handle) => Handle = handle;

        internal Handle Handle { get; }

        /// <summary>In a call of the rules, the tick that is being made.</summary>
        public ulong Tick => Info.Tick;
        public uint TickRate => Info.TickRate;
        public bool Finished => Info.Finished != 0;
        /// <summary>It has rules, and they are here. A replica without them does not predict what they do.</summary>
        public bool RunsRules => Info.RunsRules != 0;

        public ulong Hash
        {
            get
            {
                Handle.Check(Native.isostep_world_hash(Handle, out ulong hash));
                return hash;
            }
        }

        /// <summary>Of every enabled body, in id order. A client's lie between ticks, smoothed.</summary>
        public ReadOnlySpan<Pose> Poses() => poses.Read(Handle);
        public ReadOnlySpan<Body> Bodies() => bodies.Read(Handle);
        public ReadOnlySpan<Seat> Seats() => seats.Read(Handle);
        public ReadOnlySpan<byte> GameData() => gameData.Read(Handle);
        /// <summary>Those of the last tick or, of a client, all that its last update brought.</summary>
        public ReadOnlySpan<WorldEvent> Events() => events.Read(Handle);

        /// <summary>Of a game event or a message, by its place in Events.</summary>
        public ReadOnlySpan<byte> EventData(int index)
        {
            // A pointer that was read earlier may be stale.
            ReadOnlySpan<byte> data = eventsForData.Read(Handle)[index].Data.Span;
            eventData = eventData.Length < data.Length ? new byte[2 * data.Length] : eventData;
            data.CopyTo(eventData);
            GC.KeepAlive(this);
            return eventData.AsSpan(0, data.Length);
        }

        public bool TryGetBody(uint id, out Body body)
        {
            Code code = Native.isostep_world_body(Handle, id, out body);
            Handle.Check(code == Code.NotFound ? Code.Ok : code);
            return code == Code.Ok;
        }

        public bool TryGetSeat(uint id, out Seat seat)
        {
            seat = default;
            foreach (Seat each in seatsForSearch.Read(Handle))
            {
                seat = each.Id == id ? each : seat;
            }
            return seat.Id != 0;
        }

        /// <summary>The first hit on a shape whose category has a bit of the mask.</summary>
        public bool CastRay(Position origin, Vector3 translation, out Hit hit, ulong mask = ulong.MaxValue,
                            ReadOnlySpan<uint> ignoreBodies = default, bool includeSensors = false)
        {
            fixed (uint* ignored = ignoreBodies)
            {
                NativeQueryFilter filter = new()
                {
                    StructSize = sizeof(NativeQueryFilter),
                    IncludeSensors = includeSensors ? 1u : 0u,
                    Mask = mask,
                    IgnoreBodies = ignored,
                    IgnoreBodyCount = (nuint)ignoreBodies.Length,
                };
                Handle.Check(Native.isostep_world_cast_ray(Handle, origin, translation, filter, out hit));
            }
            return hit.Shape.BodyId != 0;
        }

        // The rest make garbage.

        public string BodyName(uint id) => Native.Utf8.GetString(Read(
            (Handle world, byte* to, nuint room, out nuint size) =>
                Native.isostep_world_body_name(world, id, to, room, out size)));

        public string PlayerId(uint seatId) => Native.Utf8.GetString(Read(
            (Handle world, byte* to, nuint room, out nuint size) =>
                Native.isostep_world_player_id(world, seatId, to, room, out size)));

        public byte[] SeatData(uint seatId) => Read(
            (Handle world, byte* to, nuint room, out nuint size) =>
                Native.isostep_world_seat_data(world, seatId, to, room, out size));

        /// <summary>Of a match that has finished.</summary>
        public byte[] Result() => Read(Native.isostep_world_result);
        public byte[] Snapshot() => Read(Native.isostep_world_snapshot);

        /// <summary>Answers an encoded isostep.v1.Query with an encoded QueryResult.</summary>
        public byte[] Query(ReadOnlySpan<byte> query)
        {
            using Arena arena = new();
            Bytes own = arena.CopyBytes(query);
            return Read((Handle world, byte* to, nuint room, out nuint size) =>
                Native.isostep_world_query(world, own.Data, own.Size, to, room, out size));
        }

        private NativeWorldInfo Info
        {
            get
            {
                NativeWorldInfo info = new() { StructSize = sizeof(NativeWorldInfo) };
                Handle.Check(Native.isostep_world_info(Handle, ref info));
                return info;
            }
        }

        private byte[] Read(Rows<byte>.Filler filler) => new Rows<byte>(filler).Read(Handle).ToArray();
    }
}
