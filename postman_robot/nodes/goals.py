"""What the skills and the coordinator agree on, within the fields of NavigateToPose."""

# In `behavior_tree`: the coordinator's goals, which give way to anyone else's.
ERRAND, ERRAND_ANY_HEADING = "errand", "errand_any_heading"

# In `error_code`, clear of Nav2's own.
FAILED, PREEMPTED, HELD = 9100, 9101, 9102

EMERGENCY_STOP = "emergency stop"
