#!/usr/bin/env bash
# Audits a dataset as a Slurm array, with no Ray cluster:  jobs/slurm.sh SOURCE LAKE SHARDS [SBATCH_OPTION...]
#
# Each task measures one shard into the shared lake, and a last job judges. Submitting again resumes.
set -euo pipefail
[ $# -ge 3 ] || { echo "usage: $0 SOURCE LAKE SHARDS [SBATCH_OPTION...]" >&2; exit 2; }
export RAYQC_SOURCE=$1 RAYQC_LAKE=$2 RAYQC_SHARDS=$3

array=$(sbatch --parsable --job-name rayqc --array "0-$(($3 - 1))" --cpus-per-task 16 --mem 16G --requeue "${@:4}" \
    --wrap 'rayqc check "$RAYQC_SOURCE" --lake "$RAYQC_LAKE" --shard "$SLURM_ARRAY_TASK_ID/$RAYQC_SHARDS" --workers "$SLURM_CPUS_PER_TASK"')
sbatch --job-name rayqc-judge --dependency "afterany:${array%%;*}" --cpus-per-task 4 --mem 16G "${@:4}" \
    --wrap 'rayqc judge --lake "$RAYQC_LAKE" --fail-on never'
