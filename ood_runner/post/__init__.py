"""Stages that turn the finished runs of a sweep into one run folder."""
