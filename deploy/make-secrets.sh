#!/usr/bin/env bash
# Makes a cluster's certificates and tokens, valid for loopback and for each HOST: a name, a
# wildcard or an IP address. A second run replaces the certificates and keeps the tokens.
set -euo pipefail

dir=${1:?usage: make-secrets.sh DIR [HOST...]}
shift

names=DNS:localhost,IP:127.0.0.1
for host; do
	if [[ $host =~ ^[0-9.]+$ || $host == *:* ]]; then
		names+=,IP:$host
	else
		names+=,DNS:$host
	fi
done

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
# A configuration of our own, since the system's may add extensions.
cat >"$scratch/config" <<EOF
[req]
distinguished_name = subject
[subject]
[authority]
basicConstraints = critical,CA:TRUE
keyUsage = critical,keyCertSign
[member]
basicConstraints = critical,CA:FALSE
keyUsage = critical,digitalSignature
extendedKeyUsage = serverAuth,clientAuth
subjectAltName = $names
EOF

new_key() { openssl ecparam -name prime256v1 -genkey -noout -out "$1"; }

# issue AUTHORITY MEMBER makes an authority that signs one certificate, and whose key is not kept.
issue() {
	local authority=$1 member=$2 days=825
	new_key "$scratch/$authority.key"
	new_key "$dir/$member.key"
	openssl req -config "$scratch/config" -x509 -extensions authority -days $days \
		-subj "/CN=graphsiege $authority" -key "$scratch/$authority.key" -out "$dir/$authority.crt"
	openssl req -config "$scratch/config" -new \
		-subj "/CN=graphsiege $member" -key "$dir/$member.key" -out "$scratch/request"
	openssl x509 -req -in "$scratch/request" -extfile "$scratch/config" -extensions member -days $days \
		-CA "$dir/$authority.crt" -CAkey "$scratch/$authority.key" -set_serial "0x$(openssl rand -hex 16)" \
		-out "$dir/$member.crt" 2>"$scratch/log" || { cat "$scratch/log" >&2 && exit 1; }
}

# The folder is what keeps the files private: a container's user must be able to read them.
mkdir -p "$dir"
chmod 700 "$dir"

issue ca tls
# Whoever etcd's authority signs for may write to etcd, so it is a separate one.
issue etcd-ca etcd
for token in token worker-token; do
	[[ -s $dir/$token ]] || openssl rand -hex 32 >"$dir/$token"
done
chmod 644 "$dir"/{ca.crt,tls.crt,tls.key,etcd-ca.crt,etcd.crt,etcd.key,token,worker-token}
