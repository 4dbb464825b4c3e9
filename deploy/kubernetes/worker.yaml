# Workers keep no state. They are a StatefulSet for its pods' DNS names, which one wildcard covers.
apiVersion: v1
kind: Service
metadata:
  name: worker
spec:
  clusterIP: None
  publishNotReadyAddresses: true # a worker gets tasks as soon as etcd lists it
  selector: {app: worker}
  ports:
    - {name: grpc, port: 7433}
    - {name: metrics, port: 7434}
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: worker
spec:
  serviceName: worker
  replicas: 3
  selector:
    matchLabels: {app: worker}
  template:
    metadata:
      labels: {app: worker}
    spec:
      containers:
        - name: worker
          image: graphsiege
          args:
            - worker
            - --advertise=$(POD).worker:7433
            - --data-dir=/data/cache
            - --max-disk=15GB # below the volume's limit, past which the pod is evicted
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
          resources: # a worker takes its slots and its memory bound from the limits
            requests: {cpu: "2", memory: 4Gi}
            limits: {cpu: "2", memory: 4Gi}
          volumeMounts:
            - {name: secrets, mountPath: /secrets, readOnly: true}
            - {name: cache, mountPath: /data}
      volumes:
        - name: secrets
          secret:
            secretName: graphsiege
            defaultMode: 0440
            items: # all but the clients' token
              - {key: ca.crt, path: ca.crt}
              - {key: tls.crt, path: tls.crt}
              - {key: tls.key, path: tls.key}
              - {key: etcd-ca.crt, path: etcd-ca.crt}
              - {key: etcd.crt, path: etcd.crt}
              - {key: etcd.key, path: etcd.key}
              - {key: worker-token, path: worker-token}
        - name: cache
          emptyDir: {sizeLimit: 20Gi}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: worker
spec:
  maxUnavailable: 50%
  selector:
    matchLabels: {app: worker}
