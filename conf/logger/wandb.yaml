_target_: ood_runner.runs.tracking.WandbTracker
project: ood-runner
entity: null
group: null # by default a sweep's jobs are grouped under its folder's name
offline: true # `wandb sync` uploads the run later
system_monitor: false
