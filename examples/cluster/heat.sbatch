#!/bin/sh
# Submit it from the checkout, which the nodes must share:  sbatch examples/cluster/heat.sbatch
#SBATCH --job-name=heat
#SBATCH --nodes=2
#SBATCH --ntasks-per-node=2
#SBATCH --time=10
set -eu

# For your own program, replace the last entry of the class path and the main class.
tutti=${TUTTI:-bin/tutti}
srun --mpi=pmi2 --kill-on-bad-exit \
  java $("$tutti" jvm-flags) -cp "$("$tutti" classpath):${PROGRAM:-target/dist/lib/*}" io.tutti.samples.Heat "$@"
