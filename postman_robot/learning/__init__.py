"""Update rules, networks and policy files."""
