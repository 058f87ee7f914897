# Gazebo Ionic from conda-forge (3 GB, in .gazebo), unless `gz` is on the PATH.
# An older sqlite, which the solver may pick, overwrites libsqlite's files and breaks Gazebo.
GAZEBO_PACKAGES := python=3.11 gz-sim9 gz-transport14-python gz-msgs11-python 'sqlite>=3.40'
CONDA := $(shell command -v micromamba || command -v mamba || command -v conda || true)

.PHONY: gazebo gazebo-setup

gazebo: demo-setup gazebo-setup
	.venv/bin/postman-robot demo --base gazebo $(ARGS)

gazebo-setup: $(if $(shell command -v gz),,.gazebo/installed)

ifneq ($(CONDA),)
.gazebo/installed:
	rm -rf .gazebo
	"$(CONDA)" create --yes --quiet --prefix "$(CURDIR)/.gazebo" --override-channels --channel conda-forge $(GAZEBO_PACKAGES)
	touch $@
else
.gazebo/installed: | demo-setup
	rm -rf .gazebo
	.venv/bin/python -m pip install --quiet 'py-rattler>=0.20,<1'
	.venv/bin/python scripts/conda-install "$(CURDIR)/.gazebo" $(GAZEBO_PACKAGES)
	touch $@
endif
