# A Slurm partition whose GPU nodes have no network. Run `ood prepare` on the login node first.
defaults:
  - submitit_slurm

partition: gpu
gpus_per_node: 1
cpus_per_task: 8
mem_gb: 32
timeout_min: 240
max_num_timeout: 20 # requeue at the time limit; a pre-empted job is always requeued
array_parallelism: 20
setup:
  - export OOD_OFFLINE=1 HF_HUB_OFFLINE=1
