#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;

namespace Isostep
{
    /// <summary>docs/client.md says more of each.</summary>
    public sealed class ClientOptions
    {
        /// <summary>0 takes any free seat.</summary>
        public uint SeatId { get; set; }
        public string? PlayerId { get; set; }
        public string? Token { get; set; }
        public bool Spectator { get; set; }
        public bool Thin { get; set; }
        public bool Predicts { get; set; }
        /// <summary>Without them, it has those that the library was built with.</summary>
        public Rules? Rules { get; set; }
        public bool Udp { get; set; } = true;
        /// <summary>Otherwise a waiting world waits for SetReady.</summary>
        public bool ReadyWhenLoaded { get; set; } = true;
        /// <summary>For gRPC. A web port's URL says so itself.</summary>
        public bool Tls { get; set; }
        /// <summary>As PEM.</summary>
        public string? TlsAuthorities { get; set; }
        public string? TlsServerName { get; set; }
        /// <summary>16 to 64 secret bytes, with which the seat can be taken back after a restart.</summary>
        public ReadOnlyMemory<byte> ResumeToken { get; set; }
        /// <summary>For the report of a desync, such as the device.</summary>
        public IDictionary<string, string> Labels { get; } = new SortedDictionary<string, string>();
        public uint Workers { get; set; }
        public uint JoinTimeoutMs { get; set; } = 30_000;
        /// <summary>With 0, a lost connection ends it.</summary>
        public uint ReconnectTimeoutMs { get; set; } = 30_000;
        /// <summary>0 is the default.</summary>
        public uint MaxPredictionTicks { get; set; }
        public uint SimulatedRoundTripMs { get; set; }
        public uint SimulatedJitterMs { get; set; }
        public float SimulatedLoss { get; set; }
    }

    /// <summary>A client of a server. It has no thread, and is for one at a time.</summary>
    public sealed unsafe class Client : IDisposable
    {
        private readonly Handle handle;
        private readonly Rows<NativeNotice> natives = new(Native.isostep_client_notices);
        private Notice[] notices = new Notice[16];

        private Client(Handle own)
        {
            handle = own;
            handle.Check(Native.isostep_client_world(handle, out IntPtr world));
            World = new ClientWorld(new Handle(world), this);
        }

        public WorldReader World { get; }

        public ClientInfo Info
        {
            get
            {
                ClientInfo info = new(sizeof(ClientInfo));
                handle.Check(Native.isostep_client_info(handle, ref info));
                return info;
            }
        }

        /// <summary>
        /// Blocks until the world's state is held, so call it from a task. The address is ws://HOST:PORT
        /// or wss:// for a web port, or HOST:PORT for gRPC, which a slim library lacks. If the match has
        /// finished already, the world is empty and the one notice is Ended.
        /// </summary>
        public static Client Join(string address, string worldId, ClientOptions? options = null)
        {
            ClientOptions it = options ?? new();
            using Arena arena = new();
            NativeClientOptions native = Describe(it, arena);
            native.Address = arena.CopyText(address ?? throw new ArgumentNullException(nameof(address)));
            native.WorldId = arena.CopyText(worldId ?? throw new ArgumentNullException(nameof(worldId)));
            return new(RulesBinding.Open(it.Rules, Native.isostep_client_destroy, (IntPtr rules, out IntPtr client) =>
            {
                native.Rules = rules;
                return Native.isostep_client_join(native, out client);
            }));
        }

        /// <summary>
        /// Call it for each picture. It takes what has arrived, sends what is due, and predicts. A bot may
        /// let it wait for news. What it returns lasts until the next call.
        /// </summary>
        public ReadOnlySpan<Notice> Update(uint waitMs = 0)
        {
            handle.Check(Native.isostep_client_update(handle, waitMs));
            ReadOnlySpan<NativeNotice> news = natives.Read(handle);
            notices = notices.Length < news.Length ? new Notice[2 * news.Length] : notices;
            for (int i = 0; i < news.Length; ++i)
            {
                notices[i] = new(news[i]);
            }
            return notices.AsSpan(0, news.Length);
        }

        /// <summary>It holds until it is changed.</summary>
        public void SetInput(in PlayerInput input) => handle.Check(Native.isostep_client_set_input(handle, input));

        public void SendMessage(ReadOnlySpan<byte> data)
        {
            fixed (byte* bytes = data)
            {
                handle.Check(Native.isostep_client_send_message(handle, bytes, (nuint)data.Length));
            }
        }

        public void SetReady() => handle.Check(Native.isostep_client_set_ready(handle));

        /// <summary>What it is sent as a thin client. With no centre, the view follows the seat's body.</summary>
        public void SetView(float radius, Position? center = null, uint bytesPerSecond = 0)
        {
            Position at = center ?? default;
            handle.Check(Native.isostep_client_set_view(handle, radius, center.HasValue ? &at : null, bytesPerSecond));
        }

        public void RenewToken(string token)
        {
            using Arena arena = new();
            handle.Check(Native.isostep_client_renew_token(handle, arena.CopyText(token)));
        }

        /// <summary>Gives up the seat. The last state stays readable.</summary>
        public void Leave() => handle.Check(Native.isostep_client_leave(handle));

        public void Dispose()
        {
            World.Handle.Dispose();
            handle.Dispose();
        }

        private static NativeClientOptions Describe(ClientOptions it, Arena arena) => new()
        {
            StructSize = sizeof(NativeClientOptions),
            SeatId = it.SeatId,
            PlayerId = arena.CopyText(it.PlayerId),
            Token = arena.CopyText(it.Token),
            TlsAuthorities = arena.CopyText(it.TlsAuthorities),
            TlsServerName = arena.CopyText(it.TlsServerName),
            ResumeToken = arena.CopyBytes(it.ResumeToken.Span),
            Labels = arena.Copy<IntPtr>(
                it.Labels.SelectMany(label => new[] { label.Key, label.Value }).Select(arena.CopyText).ToArray()),
            LabelCount = (nuint)it.Labels.Count,
            Tls = it.Tls ? 1u : 0u,
            Spectator = it.Spectator ? 1u : 0u,
            Thin = it.Thin ? 1u : 0u,
            Predicts = it.Predicts ? 1u : 0u,
            NoUdp = it.Udp ? 0u : 1u,
            NoReconnect = it.ReconnectTimeoutMs == 0 ? 1u : 0u,
            MaxPredictionTicks = it.MaxPredictionTicks,
            NotReady = it.ReadyWhenLoaded ? 0u : 1u,
            Workers = it.Workers,
            JoinTimeoutMs = it.JoinTimeoutMs,
            ReconnectTimeoutMs = it.ReconnectTimeoutMs,
            SimulatedRoundTripMs = it.SimulatedRoundTripMs,
            SimulatedJitterMs = it.SimulatedJitterMs,
            SimulatedLoss = it.SimulatedLoss,
        };

        /// <summary>It keeps its client from being collected.</summary>
        private sealed class ClientWorld : WorldReader
        {
            public ClientWorld(Handle world, Client owner) : base(world) => Owner = owner;

            public Client Owner { get; }
        }
    }
}
