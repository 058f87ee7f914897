# Every target sets up what it needs in .venv. ARGS is passed on to the command.
PYTHON ?= python3
PIP := .venv/bin/python -m pip install --quiet

# With a sourced ROS, use its rclpy; the wheels would shadow it.
HAVE_ROS := $(shell $(PYTHON) -c "import importlib.util as u; print('yes' if u.find_spec('rclpy') and not u.find_spec('ros_wheels_bootstrapper') else '')")
EXTRAS := $(if $(HAVE_ROS),,[ros])

.PHONY: demo test lint demo-setup test-setup

demo: demo-setup $(if $(DISPLAY)$(WAYLAND_DISPLAY),.venv/.panel)
	.venv/bin/postman-robot demo $(ARGS)

test: test-setup
	.venv/bin/python -m pytest --numprocesses 2 --dist loadfile $(ARGS)

lint: test-setup
	.venv/bin/ruff check .
	.venv/bin/ruff format --check .
	.venv/bin/mypy
	.venv/bin/lint-imports

demo-setup: .venv/.demo .venv/.kernels
test-setup: .venv/.test .venv/.kernels

# Numba's cache misses a change to a kernel that another file calls.
.venv/.kernels: $(shell grep -rlE --include='*.py' 'numba|learning\.kernel' postman_robot) | .venv/.demo
	@find postman_robot -name '*.nb[ic]' -delete
	@touch $@

.venv/.demo: setup.py
	@echo "Installing into .venv (once, about a minute)..."
	$(PYTHON) -m venv $(if $(HAVE_ROS),--system-site-packages) .venv
	$(PIP) --editable ".$(EXTRAS)"
	@touch $@

.venv/.panel: .venv/.demo
	@echo "Installing Qt for the panel..."
	.venv/bin/python -c "import python_qt_binding" 2>/dev/null || $(PIP) --editable ".[panel]"
	@touch $@

.venv/.test: .venv/.panel requirements-dev.txt
	@echo "Installing torch and the test tools into .venv..."
	$(PIP) --requirement requirements-dev.txt
	@touch $@

include gazebo.mk
