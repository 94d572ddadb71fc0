#!/bin/sh
#SBATCH --job-name=redcar
#SBATCH --cpus-per-task=4
#SBATCH --requeue
# Solves one shard of a corpus as one task of a Slurm job array:
#
#     sbatch --array=1-64 scripts/slurm-array.sh 64 parts levels.txt.gz [OPTION]...
#     redcar report parts/*.jsonl --out report
#
# A task carries on where it stopped, so submit again with --array=3,17 for those that the report names.
# REDCAR names the program, if it is not on the path.
set -eu
if [ $# -lt 3 ] || [ -z "${SLURM_ARRAY_TASK_ID:-}" ]; then
    echo "usage: sbatch --array=1-SHARDS slurm-array.sh SHARDS FOLDER INPUT... [OPTION]..." >&2
    exit 2
fi
shards=$1 folder=$2
shift 2
mkdir -p "$folder"
# The report compares runs by thread count, so every task must use the same.
exec "${REDCAR:-redcar}" solve "$@" --threads "${SLURM_CPUS_PER_TASK:-1}" \
    --shard "$SLURM_ARRAY_TASK_ID/$shards" --out "$folder/$SLURM_ARRAY_TASK_ID-of-$shards.jsonl" --resume
