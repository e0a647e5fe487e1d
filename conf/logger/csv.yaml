_target_: ood_runner.runs.tracking.CSVTracker
