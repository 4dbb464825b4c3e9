# shellcheck shell=bash
# What local.sh and slurm.sbatch share: a cluster of plain processes, with its state in one folder.

# The processes that were started, latest first.
pids=()

start() {
	"$@" &
	pids=("$!" ${pids[@]+"${pids[@]}"})
}

running() {
	for pid; do
		kill -0 "$pid" 2>/dev/null || return 1
	done
}

# One at a time, so that each member can still tell etcd that it is leaving.
stop_all() {
	for pid in ${pids[@]+"${pids[@]}"}; do
		kill "$pid" 2>/dev/null || true
		wait "$pid" || true
	done
}
trap stop_all EXIT

# prepare DIR HOST... makes the state folder $dir, and secrets that every later process finds.
prepare() {
	mkdir -p "$1/logs"
	dir=$(cd "$1" && pwd)
	secrets=$dir/secrets
	"$(dirname "${BASH_SOURCE[0]}")/make-secrets.sh" "$secrets" "${@:2}"
	export GRAPHSIEGE_TOKEN_FILE=$secrets/token GRAPHSIEGE_WORKER_TOKEN_FILE=$secrets/worker-token
	export GRAPHSIEGE_TLS_CA=$secrets/ca.crt GRAPHSIEGE_TLS_CERT=$secrets/tls.crt GRAPHSIEGE_TLS_KEY=$secrets/tls.key
	export GRAPHSIEGE_ETCD_CA=$secrets/etcd-ca.crt GRAPHSIEGE_ETCD_CERT=$secrets/etcd.crt GRAPHSIEGE_ETCD_KEY=$secrets/etcd.key
}

# start_etcd HOST starts a lone member. Its peer address is loopback, so its data can move between hosts.
start_etcd() {
	local port=${PORT_ETCD:-2379} peer=https://127.0.0.1:${PORT_ETCD_PEER:-2380}
	export GRAPHSIEGE_ETCD=https://$1:$port
	start etcd --data-dir "$dir/etcd" --auto-compaction-retention 5m --enable-grpc-gateway=false \
		--listen-client-urls "https://$(address_of "$1"):$port" --advertise-client-urls "$GRAPHSIEGE_ETCD" \
		--client-cert-auth --trusted-ca-file "$GRAPHSIEGE_ETCD_CA" \
		--cert-file "$GRAPHSIEGE_ETCD_CERT" --key-file "$GRAPHSIEGE_ETCD_KEY" \
		--listen-peer-urls "$peer" --initial-advertise-peer-urls "$peer" --initial-cluster "default=$peer" \
		--peer-client-cert-auth --peer-trusted-ca-file "$GRAPHSIEGE_ETCD_CA" \
		--peer-cert-file "$GRAPHSIEGE_ETCD_CERT" --peer-key-file "$GRAPHSIEGE_ETCD_KEY" \
		>>"$dir/logs/etcd.log" 2>&1
}

# etcd binds to an IP address, and not to a name.
address_of() {
	if [[ $1 =~ ^[0-9.]+$ ]]; then
		echo "$1"
	else
		getent ahostsv4 "$1" | awk 'NR == 1 { print $1 }'
	fi
}

# start_coordinator HOST:PORT adds a coordinator to those that clients try.
servers=
start_coordinator() {
	start graphsiege coordinator --listen "$1" --store "$dir/store" >>"$dir/logs/coordinator-${1##*:}.log" 2>&1
	servers+=${servers:+,}$1
}

# await_cluster returns once a coordinator answers, and leaves a client's settings in client.env.
await_cluster() {
	export GRAPHSIEGE_SERVER=$servers
	until graphsiege status >/dev/null 2>&1; do
		running "${pids[@]}" || fail "a server did not start"
		sleep 1
	done
	printf 'export GRAPHSIEGE_SERVER=%q GRAPHSIEGE_TLS_CA=%q GRAPHSIEGE_TOKEN_FILE=%q\n' \
		"$GRAPHSIEGE_SERVER" "$GRAPHSIEGE_TLS_CA" "$GRAPHSIEGE_TOKEN_FILE" >"$dir/client.env"
	printf 'The cluster is up. To use it: source %q\n' "$dir/client.env"
}

fail() {
	echo "$1; see $dir/logs" >&2
	exit 1
}
