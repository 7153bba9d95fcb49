# Takes one room. Give the simulation version of the players' build, as `isostep --version` prints it.
apiVersion: allocation.agones.dev/v1
kind: GameServerAllocation
spec:
  scheduling: Packed
  # A pod that has matches comes first, so that empty ones can be scaled away.
  selectors:
    - gameServerState: Allocated
      matchLabels:
        agones.dev/fleet: isostep
        agones.dev/sdk-accepting: "true"
        agones.dev/sdk-simulation-version: "5"
      counters:
        rooms: {minAvailable: 1}
    - gameServerState: Ready
      matchLabels:
        agones.dev/fleet: isostep
        agones.dev/sdk-accepting: "true"
        agones.dev/sdk-simulation-version: "5"
      counters:
        rooms: {minAvailable: 1}
  counters:
    rooms: {action: Increment, amount: 1}
