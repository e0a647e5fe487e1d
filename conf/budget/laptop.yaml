# @package _global_
budget: laptop
