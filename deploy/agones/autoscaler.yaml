# Keeps room for 25 more matches.
apiVersion: autoscaling.agones.dev/v1
kind: FleetAutoscaler
metadata:
  name: isostep
spec:
  fleetName: isostep
  policy:
    type: Counter
    counter: {key: rooms, bufferSize: 25, minCapacity: 50, maxCapacity: 2500}
