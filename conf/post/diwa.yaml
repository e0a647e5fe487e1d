# @package post.diwa
_target_: ood_runner.post.diwa.DiWA
rule: uniform # or restricted, which keeps a member only if validation accuracy does not fall
target_labelled: ${oc.select:data.target_labelled,null} # retrains the last layer on these rows
anchor_weight: 1.0 # how strongly the retrained layer is held to the averaged one
analysis: true
analysis_rows: 400 # of the target, on which the analysis scores its mixtures
