"""From names to pipelines: the one registry behind the API, the CLI and the config."""
