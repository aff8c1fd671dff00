#!/bin/sh
# Verifies a file as a Slurm job array, then checks that the pieces cover each claim.
# Usage: slurm.sh FILE CERTS SHARDS [OPTION…]
# The options go to `sbatch`, such as --time, --mem and --cpus-per-task. Every node must see this
# folder and have `winproof` on its path. If a task runs out of time, run the same command again.
set -eu
export FILE="$1" CERTS="$2" SHARDS="$3"
shift 3
# The variables are expanded in the jobs, not here.
# shellcheck disable=SC2016
array=$(sbatch --parsable --job-name winproof-verify --array "1-$SHARDS" "$@" --wrap \
  'winproof verify "$FILE" --certs "$CERTS" --compress --threads "${SLURM_CPUS_PER_TASK:-1}" \
     --shard "$SLURM_ARRAY_TASK_ID/$SHARDS"')
# shellcheck disable=SC2016
sbatch --wait --job-name winproof-check --dependency "afterany:${array%%;*}" "$@" --wrap \
  'winproof check "$CERTS" --against "$FILE"'
