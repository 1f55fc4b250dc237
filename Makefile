PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin

# Where ROS 2 is sourced, its own rclpy is used, and no wheels are put over it.
ifdef ROS_DISTRO
VENV_FLAGS := --system-site-packages
ROS_EXTRA :=
else
ROS_EXTRA := ros,
endif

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
	$(PYTHON) -m venv $(VENV_FLAGS) $(VENV)

$(VENV)/.demo: EXTRAS := $(ROS_EXTRA)nxt
$(VENV)/.test: EXTRAS := $(ROS_EXTRA)nxt,camera,test
$(VENV)/.lint: EXTRAS := $(ROS_EXTRA)nxt,camera,test,lint
$(VENV)/.demo $(VENV)/.test $(VENV)/.lint: setup.py | $(BIN)/pip
	$(BIN)/pip install --quiet --editable ".[$(EXTRAS)]"
	@touch $@
