#!/bin/sh
#SBATCH --job-name=redcar
#SBATCH --cpus-per-task=4
#SBATCH --requeue
# Runs one shard of a corpus, or of an experiment, as one task of a Slurm job array:
#
#     sbatch --array=1-64 scripts/slurm-array.sh 64 parts levels.txt.gz [OPTION]...
#     sbatch --array=1-64 --exclusive scripts/slurm-array.sh 64 parts compare levels.txt --threads 1,2,4 [OPTION]...
#     redcar report parts/*.jsonl --out report      # for an experiment: parts/*
#
# A task carries on where it stopped, so submit again with --array=3,17 for those that the report names.
# REDCAR names the program, if it is not on the path.
set -eu
if [ $# -lt 3 ] || [ -z "${SLURM_ARRAY_TASK_ID:-}" ]; then
    echo "usage: sbatch --array=1-SHARDS slurm-array.sh SHARDS FOLDER [compare] INPUT... [OPTION]..." >&2
    exit 2
fi
shard=$SLURM_ARRAY_TASK_ID/$1 part=$2/$SLURM_ARRAY_TASK_ID-of-$1
mkdir -p "$2"
shift 2
if [ "$1" = compare ]; then
    exec "${REDCAR:-redcar}" "$@" --shard "$shard" --out "$part" --resume
fi
# The report compares runs by thread count, so every task must use the same.
exec "${REDCAR:-redcar}" solve "$@" --threads "${SLURM_CPUS_PER_TASK:-1}" --shard "$shard" --out "$part.jsonl" --resume
