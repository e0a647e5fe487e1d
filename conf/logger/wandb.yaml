_target_: ood_runner.runs.tracking.WandbTracker
project: ood-runner
entity: null
group: null
offline: true # `wandb sync` uploads the run later
system_monitor: false
