apiVersion: v1
kind: Service
metadata:
  name: etcd
spec:
  clusterIP: None
  publishNotReadyAddresses: true # members must find one another before they are ready
  selector: {app: etcd}
  ports:
    - {name: client, port: 2379}
    - {name: peer, port: 2380}
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: etcd
spec:
  serviceName: etcd
  replicas: 3 # as many as --initial-cluster lists
  selector:
    matchLabels: {app: etcd}
  template:
    metadata:
      labels: {app: etcd}
    spec:
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {app: etcd}
      containers:
        - name: etcd
          image: graphsiege-etcd
          args:
            - --name=$(POD)
            - --data-dir=/data/etcd
            - --auto-compaction-retention=5m # without it, progress records fill etcd's quota
            - --enable-grpc-gateway=false
            - --listen-client-urls=https://0.0.0.0:2379
            - --advertise-client-urls=https://$(POD).etcd:2379
            - --client-cert-auth
            - --trusted-ca-file=/secrets/etcd-ca.crt
            - --cert-file=/secrets/etcd.crt
            - --key-file=/secrets/etcd.key
            - --listen-peer-urls=https://0.0.0.0:2380
            - --initial-advertise-peer-urls=https://$(POD).etcd:2380
            - --initial-cluster=etcd-0=https://etcd-0.etcd:2380,etcd-1=https://etcd-1.etcd:2380,etcd-2=https://etcd-2.etcd:2380
            - --peer-client-cert-auth
            - --peer-skip-client-san-verification # a pod's reverse DNS name is not the short one in the certificate
            - --peer-trusted-ca-file=/secrets/etcd-ca.crt
            - --peer-cert-file=/secrets/etcd.crt
            - --peer-key-file=/secrets/etcd.key
            - --listen-metrics-urls=http://0.0.0.0:2381
          env:
            - name: POD
              valueFrom:
                fieldRef: {fieldPath: metadata.name}
          ports:
            - {name: client, containerPort: 2379}
            - {name: peer, containerPort: 2380}
            - {name: probes, containerPort: 2381}
          readinessProbe:
            httpGet: {port: probes, path: /readyz}
            timeoutSeconds: 5
          livenessProbe:
            httpGet: {port: probes, path: /livez}
            timeoutSeconds: 5
            failureThreshold: 12
          resources:
            requests: {cpu: 200m, memory: 512Mi}
            limits: {memory: 2Gi}
          volumeMounts:
            - {name: secrets, mountPath: /secrets, readOnly: true}
            - {name: data, mountPath: /data}
      volumes:
        - name: secrets
          secret:
            secretName: graphsiege
            defaultMode: 0440
            items:
              - {key: etcd-ca.crt, path: etcd-ca.crt}
              - {key: etcd.crt, path: etcd.crt}
              - {key: etcd.key, path: etcd.key}
  volumeClaimTemplates:
    - metadata:
        name: data
      spec:
        accessModes: [ReadWriteOnce]
        resources:
          requests: {storage: 8Gi}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: etcd
spec:
  maxUnavailable: 1
  selector:
    matchLabels: {app: etcd}
---
# The probes' port asks for no certificate and also serves metrics, so only the pod's node may reach it.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: etcd
spec:
  podSelector:
    matchLabels: {app: etcd}
  ingress:
    - from:
        - podSelector: {}
      ports:
        - port: client
        - port: peer
