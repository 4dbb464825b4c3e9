# A cluster on one machine. docs/deployment.md has the commands.
name: graphsiege

x-hardened: &hardened
  read_only: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  restart: unless-stopped

x-member: &member
  <<: *hardened
  image: ${IMAGE:-graphsiege:local}
  pull_policy: never
  stop_grace_period: 30s # longer than --grace
  depends_on: [etcd]
  environment:
    GRAPHSIEGE_LISTEN: 0.0.0.0:7433
    GRAPHSIEGE_GRACE: 20s
    GRAPHSIEGE_TLS_CA: /run/secrets/ca.crt
    GRAPHSIEGE_TLS_CERT: /run/secrets/tls.crt
    GRAPHSIEGE_TLS_KEY: /run/secrets/tls.key
    GRAPHSIEGE_WORKER_TOKEN_FILE: /run/secrets/worker-token
    GRAPHSIEGE_ETCD: https://etcd:2379
    GRAPHSIEGE_ETCD_CA: /run/secrets/etcd-ca.crt
    GRAPHSIEGE_ETCD_CERT: /run/secrets/etcd.crt
    GRAPHSIEGE_ETCD_KEY: /run/secrets/etcd.key

# Each worker is a service of its own, because it must advertise a name that the certificate has.
x-worker: &worker
  <<: *member
  mem_limit: ${WORKER_MEMORY:-4g}
  secrets: [ca.crt, tls.crt, tls.key, etcd-ca.crt, etcd.crt, etcd.key, worker-token]

services:
  etcd:
    <<: *hardened
    image: ${ETCD_IMAGE:-graphsiege-etcd:local}
    pull_policy: never
    command:
      - --data-dir=/data/etcd
      - --auto-compaction-retention=5m
      - --enable-grpc-gateway=false
      - --listen-client-urls=https://0.0.0.0:2379
      - --advertise-client-urls=https://etcd:2379
      - --client-cert-auth
      - --trusted-ca-file=/run/secrets/etcd-ca.crt
      - --cert-file=/run/secrets/etcd.crt
      - --key-file=/run/secrets/etcd.key
      # A lone member's peer port need not leave its container.
      - --listen-peer-urls=http://127.0.0.1:2380
      - --initial-advertise-peer-urls=http://127.0.0.1:2380
      - --initial-cluster=default=http://127.0.0.1:2380
    secrets: [etcd-ca.crt, etcd.crt, etcd.key]
    volumes: ["etcd:/data"]

  coordinator:
    <<: *member
    command: [coordinator, "--advertise=coordinator:7433", --store=/data/store, --token-file=/run/secrets/token]
    ports: ["${PUBLISH:-127.0.0.1:7433}:7433"]
    secrets: [ca.crt, tls.crt, tls.key, etcd-ca.crt, etcd.crt, etcd.key, worker-token, token]
    volumes: ["store:/data"]

  worker-1:
    <<: *worker
    command: [worker, "--advertise=worker-1:7433", --data-dir=/data/cache]
    volumes: ["worker-1:/data"]

  worker-2:
    <<: *worker
    command: [worker, "--advertise=worker-2:7433", --data-dir=/data/cache]
    volumes: ["worker-2:/data"]

volumes:
  etcd:
  store:
  worker-1:
  worker-2:

secrets:
  ca.crt: {file: "${SECRETS:-./secrets}/ca.crt"}
  tls.crt: {file: "${SECRETS:-./secrets}/tls.crt"}
  tls.key: {file: "${SECRETS:-./secrets}/tls.key"}
  etcd-ca.crt: {file: "${SECRETS:-./secrets}/etcd-ca.crt"}
  etcd.crt: {file: "${SECRETS:-./secrets}/etcd.crt"}
  etcd.key: {file: "${SECRETS:-./secrets}/etcd.key"}
  token: {file: "${SECRETS:-./secrets}/token"}
  worker-token: {file: "${SECRETS:-./secrets}/worker-token"}
