# What clients connect to. Every coordinator serves every call, leader or not.
apiVersion: v1
kind: Service
metadata:
  name: graphsiege
spec:
  selector: {app: coordinator}
  ports:
    - {name: grpc, port: 7433}
---
apiVersion: v1
kind: Service
metadata:
  name: coordinator
spec:
  clusterIP: None
  publishNotReadyAddresses: true # workers fetch graphs from the leader as soon as it is elected
  selector: {app: coordinator}
  ports:
    - {name: grpc, port: 7433}
    - {name: metrics, port: 7434}
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: coordinator
spec:
  serviceName: coordinator
  replicas: 2
  selector:
    matchLabels: {app: coordinator}
  template:
    metadata:
      labels: {app: coordinator}
    spec:
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {app: coordinator}
      containers:
        - name: coordinator
          image: graphsiege
          args:
            - coordinator
            - --advertise=$(POD).coordinator:7433
            - --store=/data/store
            - --token-file=/secrets/token
          env:
            - name: POD
              valueFrom:
                fieldRef: {fieldPath: metadata.name}
          envFrom:
            - configMapRef: {name: member}
          ports:
            - {name: grpc, containerPort: 7433}
            - {name: metrics, containerPort: 7434}
          readinessProbe:
            httpGet: {scheme: HTTPS, port: metrics, path: /healthz}
            timeoutSeconds: 5
          livenessProbe:
            httpGet: {scheme: HTTPS, port: metrics, path: /healthz}
            timeoutSeconds: 5
            failureThreshold: 6
          resources:
            requests: {cpu: 500m, memory: 512Mi}
            limits: {memory: 4Gi}
          volumeMounts:
            - {name: secrets, mountPath: /secrets, readOnly: true}
            - {name: store, mountPath: /data}
      volumes:
        - name: secrets
          secret:
            secretName: graphsiege
            defaultMode: 0440
        - name: store
          persistentVolumeClaim: {claimName: store}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: store
spec:
  accessModes: [ReadWriteMany] # every coordinator must see the same store
  resources:
    requests: {storage: 100Gi}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: coordinator
spec:
  maxUnavailable: 1
  selector:
    matchLabels: {app: coordinator}
