# Pods that each hold many matches. It needs Agones' feature CountsAndLists.
apiVersion: agones.dev/v1
kind: Fleet
metadata:
  name: isostep
spec:
  replicas: 2
  scheduling: Packed
  # An update or a scale-down spares a pod that has matches, and labels it. The server then drains.
  allocationOverflow:
    labels: {isostep-outdated: "true"}
  template:
    spec:
      ports:
        - {name: game, portPolicy: Dynamic, containerPort: 50051, protocol: TCPUDP}
      counters:
        rooms: {count: 0, capacity: 25}
      health: {initialDelaySeconds: 10, periodSeconds: 5, failureThreshold: 3}
      template:
        spec:
          enableServiceLinks: false
          terminationGracePeriodSeconds: 60
          securityContext: {fsGroup: 10001}
          containers:
            - name: isostep
              image: isostep
              env:
                - {name: ISOSTEP_ARCHIVE, value: /archive}
                # The sidecar has port 8080.
                - {name: ISOSTEP_HTTP, value: "0.0.0.0:9100"}
                # A quarter of the memory.
                - {name: ISOSTEP_MAX_NETWORK_BYTES, value: "536870912"}
                - {name: ISOSTEP_TLS_CERTIFICATE, value: /tls/tls.crt}
                - {name: ISOSTEP_TLS_KEY, value: /tls/tls.key}
                - {name: ISOSTEP_TOKEN_KEYS, value: /keys/token.keys}
              securityContext:
                allowPrivilegeEscalation: false
                readOnlyRootFilesystem: true
                capabilities: {drop: [ALL]}
              resources:
                requests: {cpu: "2", memory: 2Gi}
                limits: {cpu: "2", memory: 2Gi}
              volumeMounts:
                - {name: tls, mountPath: /tls, readOnly: true}
                - {name: keys, mountPath: /keys, readOnly: true}
                - {name: data, mountPath: /data}
                - {name: archive, mountPath: /archive}
          volumes:
            - {name: tls, secret: {secretName: isostep-tls}}
            - {name: keys, secret: {secretName: isostep-keys}}
            - {name: data, emptyDir: {}}
            - {name: archive, persistentVolumeClaim: {claimName: isostep-archive}}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: isostep-archive
spec:
  accessModes: [ReadWriteMany]
  resources:
    requests: {storage: 100Gi}
