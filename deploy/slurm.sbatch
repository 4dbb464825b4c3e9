#!/usr/bin/env bash
# Runs one attack on an allocation, with a worker on every node, and writes DIR/results.jsonl.
# DIR must be shared by the nodes. The same command, or a requeue, continues where it stopped.
#SBATCH --job-name=graphsiege
#SBATCH --nodes=4
#SBATCH --ntasks-per-node=1
#SBATCH --exclusive
#SBATCH --time=24:00:00
#SBATCH --no-kill
#SBATCH --requeue
set -euo pipefail
: "${2:?usage: sbatch slurm.sbatch DIR GRAPH [FLAGS OF ATTACK...]}"
# Slurm runs a copy of this file, so its neighbours must be found another way.
# shellcheck source=deploy/processes.sh
source "${DEPLOY_DIR:-$SLURM_SUBMIT_DIR/deploy}/processes.sh"

mapfile -t nodes < <(scontrol show hostnames "$SLURM_JOB_NODELIST")
prepare "$1" "${nodes[@]}"
start_etcd "$SLURMD_NODENAME"
start_coordinator "$SLURMD_NODENAME:${PORT_COORDINATOR:-7433}"
await_cluster

# shellcheck disable=SC2016 # each node expands these for itself
start srun --cpu-bind=none --no-kill --kill-on-bad-exit=0 --wait=0 bash -c \
	'exec graphsiege worker --listen "$SLURMD_NODENAME:0" --data-dir "${TMPDIR:-/tmp}/graphsiege-$SLURM_JOB_ID-$SLURMD_NODENAME"' \
	>>"$dir/logs/workers.log" 2>&1
start graphsiege attack "${@:2}" --idempotency-key campaign --json >"$dir/results.partial"
attack=${pids[0]}

# A cluster that has lost a server, or all its workers, would idle away the allocation.
while sleep 1; do
	running "${pids[@]}" || break
done
if running "$attack"; then
	fail "a server stopped before the attack had ended"
fi
wait "$attack"
mv "$dir/results.partial" "$dir/results.jsonl"
