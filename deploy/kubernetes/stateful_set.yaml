# Servers whose worlds outlive their pods. The backend chooses one by its name, such as isostep-0.isostep.
apiVersion: v1
kind: Service
metadata:
  name: isostep
spec:
  clusterIP: None
  # A server that is full or draining is not ready, and its players must still find it.
  publishNotReadyAddresses: true
  selector: {app: isostep}
  ports:
    - {name: grpc, port: 50051}
    - {name: udp, port: 50051, protocol: UDP}
    - {name: http, port: 8080}
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: isostep
spec:
  serviceName: isostep
  replicas: 2
  podManagementPolicy: Parallel
  selector:
    matchLabels: {app: isostep}
  template:
    metadata:
      labels: {app: isostep}
    spec:
      enableServiceLinks: false
      automountServiceAccountToken: false
      # Longer than drain_ms, with time to store what is left.
      terminationGracePeriodSeconds: 60
      securityContext: {runAsNonRoot: true, fsGroup: 10001}
      containers:
        - name: isostep
          image: isostep
          env:
            - name: POD
              valueFrom: {fieldRef: {fieldPath: metadata.name}}
            - {name: ISOSTEP_ADVERTISE, value: "$(POD).isostep:50051"}
            # A quarter of the memory.
            - {name: ISOSTEP_MAX_NETWORK_BYTES, value: "536870912"}
            - {name: ISOSTEP_TLS_CERTIFICATE, value: /tls/tls.crt}
            - {name: ISOSTEP_TLS_KEY, value: /tls/tls.key}
            - {name: ISOSTEP_TOKEN_KEYS, value: /keys/token.keys}
          ports:
            - {name: grpc, containerPort: 50051}
            - {name: udp, containerPort: 50051, protocol: UDP}
            - {name: http, containerPort: 8080}
          livenessProbe:
            httpGet: {path: /healthz, port: http}
          readinessProbe:
            httpGet: {path: /readyz, port: http}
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
      volumes:
        - {name: tls, secret: {secretName: isostep-tls}}
        - {name: keys, secret: {secretName: isostep-keys}}
  volumeClaimTemplates:
    - metadata:
        name: data
      spec:
        accessModes: [ReadWriteOnce]
        resources:
          # Above max_data_bytes, which is 10 GiB.
          requests: {storage: 16Gi}
