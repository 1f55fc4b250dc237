PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin

# Where ROS 2 is sourced, its own rclpy is used, and no wheels are put over it.
ifdef ROS_DISTRO
VENV_FLAGS := --system-site-packages
ROS_EXTRA :=
else
ROS_EXTRA := ros,
HAS_WHEELS := import platform, sys; \
  fits = (sys.platform, platform.machine()) == ("linux", "x86_64") and (3, 10) <= sys.version_info < (3, 14); \
  fits or sys.exit("Without ROS 2, this needs x86-64 Linux and Python 3.10 to 3.13. " \
  "Name another Python as in make demo PYTHON=python3.12, or see docs/platforms.md.")
endif

export PIP_DISABLE_PIP_VERSION_CHECK := 1

.PHONY: demo test lint benchmarks

demo: $(VENV)/.demo
	$(BIN)/gesture run --sensor demo --picture out/path.png

# Tests that are bound to the wall clock run apart from those that fill every core.
test: $(VENV)/.test
	$(BIN)/pytest -m "not live" -n auto --dist loadfile
	$(BIN)/pytest -m live -n 2 --dist loadfile

lint: $(VENV)/.lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

benchmarks: $(VENV)/.test
	$(BIN)/python benchmarks/run.py

$(BIN)/pip:
	@$(PYTHON) -c '$(HAS_WHEELS)'
	$(PYTHON) -m venv $(VENV_FLAGS) $(VENV)

$(VENV)/.demo: EXTRAS := $(ROS_EXTRA)nxt
$(VENV)/.test: EXTRAS := $(ROS_EXTRA)nxt,camera,test
$(VENV)/.lint: EXTRAS := $(ROS_EXTRA)nxt,camera,test,lint
$(VENV)/.demo $(VENV)/.test $(VENV)/.lint: setup.py | $(BIN)/pip
	@echo "Installing into $(VENV). This takes a few minutes, once."
	$(BIN)/pip install --quiet --editable ".[$(EXTRAS)]"
	@touch $@
