# docs/deployment.md has the commands, and the one that makes the secret "graphsiege".
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: graphsiege
resources: [namespace.yaml, etcd.yaml, coordinator.yaml, worker.yaml]

# Point these at your registry.
images:
  - {name: graphsiege, newName: graphsiege, newTag: local}
  - {name: graphsiege-etcd, newName: graphsiege-etcd, newTag: local}

# What coordinators and workers share. A change gives it a new name, which restarts their pods.
configMapGenerator:
  - name: member
    literals:
      - GRAPHSIEGE_LISTEN=0.0.0.0:7433
      - GRAPHSIEGE_METRICS_LISTEN=0.0.0.0:7434
      - GRAPHSIEGE_GRACE=20s
      - GRAPHSIEGE_LOG_JSON=true
      - GRAPHSIEGE_TLS_CA=/secrets/ca.crt
      - GRAPHSIEGE_TLS_CERT=/secrets/tls.crt
      - GRAPHSIEGE_TLS_KEY=/secrets/tls.key
      - GRAPHSIEGE_WORKER_TOKEN_FILE=/secrets/worker-token
      - GRAPHSIEGE_ETCD=https://etcd-0.etcd:2379,https://etcd-1.etcd:2379,https://etcd-2.etcd:2379
      - GRAPHSIEGE_ETCD_CA=/secrets/etcd-ca.crt
      - GRAPHSIEGE_ETCD_CERT=/secrets/etcd.crt
      - GRAPHSIEGE_ETCD_KEY=/secrets/etcd.key

patches:
  - {path: every-pod.yaml, target: {kind: StatefulSet}}
