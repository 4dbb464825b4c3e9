#!/usr/bin/env bash
# Runs etcd, two coordinators and some workers on loopback until it is interrupted.
# DIR keeps the jobs from one run to the next.
set -euo pipefail
# shellcheck source=deploy/processes.sh
source "$(dirname "$0")/processes.sh"

prepare "${1:?usage: local.sh DIR [WORKERS]}"
start_etcd 127.0.0.1
for port in ${PORT_COORDINATORS:-7433 7434}; do
	start_coordinator "127.0.0.1:$port"
done
for ((i = 1; i <= ${2:-2}; i++)); do
	start graphsiege worker --listen 127.0.0.1:0 --slots 1 --data-dir "$dir/worker-$i" >>"$dir/logs/worker-$i.log" 2>&1
done
await_cluster
wait
