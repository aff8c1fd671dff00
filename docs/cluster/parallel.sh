#!/bin/sh
# Verifies a file in shards with GNU parallel, then checks that the pieces cover each claim.
# Usage: parallel.sh FILE CERTS SHARDS [OPTION…]
# The options go to `parallel`: add --sshlogin to use machines that share this folder.
set -eu
file=$1 certs=$2 shards=$3
shift 3
seq "$shards" | parallel --quote --workdir . "$@" \
  winproof verify "$file" --certs "$certs" --compress --threads 1 --shard "{}/$shards"
winproof check "$certs" --against "$file"
