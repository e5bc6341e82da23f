"""The config, the plan made from it, the result store and the runner."""
