# @package post.select
_target_: ood_runner.post.select.Select
selection: ${selection} # oracle chooses by target labels; anything else by source validation
