#!/usr/bin/env bash
# Solves one file in shards as a Slurm job array. OUTPUT is replaced only if every shard succeeds.
# Untried: this script has not been run on a Slurm cluster.
# Usage: slurm.sh SHARDS OUTPUT count|path FILE [OPTION...]
set -euo pipefail

fail() {
    echo "slurm.sh: $1" >&2
    exit 2
}

[[ $# -ge 4 && $1 =~ ^[1-9][0-9]*$ && $3 =~ ^(count|path)$ ]] ||
    fail "usage: slurm.sh SHARDS OUTPUT count|path FILE [OPTION...]"
shards=$1 output=$2 cpus=${CPUS:-4}
shift 2
[[ -f $output || ! -e $output ]] || fail "$output is not a plain file"
for word; do [[ ! $word -ef $output ]] || fail "$output is also the input"; done

# Beside the output, where the nodes can write. After a failure it stays, for its logs.
parts=$(mktemp -d -- "$output.parts.XXXXXX")

cat > "$parts/task" << 'END'
#!/bin/sh
shards=$1 parts=$2 k=$SLURM_ARRAY_TASK_ID
shift 2
exec gridmill "$@" --threads "$SLURM_CPUS_PER_TASK" --shard "$k/$shards" --output="$parts/$k"
END
sbatch --wait --job-name=gridmill --array="1-$shards" --cpus-per-task="$cpus" \
    --output="$parts/%a.log" "$parts/task" "$shards" "$parts" "$@" ||
    fail "a shard failed; $output was not written; see $parts/*.log"

# A part exists only if its shard finished, so a cancelled task stops the join too.
for ((k = 1; k <= shards; k++)); do
    cat -- "$parts/$k" || fail "shard $k left no part; $output was not written; see $parts/$k.log"
done > "$parts/joined"
mv -- "$parts/joined" "$output"
rm -rf -- "$parts"
