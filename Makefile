# Uses uv from PATH, or else installs a private copy in .uv.
UV := $(shell command -v uv || echo .uv/bin/uv)

.PHONY: run test lint bench fuzz screenshots

run: $(UV)
	$(UV) run --frozen --no-dev grabcat $(ARGS)

test: $(UV)
	$(UV) run --frozen pytest $(ARGS)

lint: $(UV) node_modules
	$(UV) lock --check
	$(UV) run --frozen ruff check
	$(UV) run --frozen ruff format --check
	$(UV) run --frozen mypy
	$(UV) run --frozen lint-imports
	npx biome ci --error-on-warnings

bench: $(UV)
	$(UV) run --frozen --group bench python -m benchmarks $(ARGS)

fuzz: $(UV)
	$(UV) run --frozen --group fuzz python -m tests.fuzz

screenshots: $(UV)
	$(UV) run --frozen python -m docs.screenshots

# Debian's Python comes without pip in new environments, so its own pip is tried first.
.uv/bin/uv:
	python3 -m pip install --quiet --target .uv uv || (python3 -m venv .uv && .uv/bin/pip install --quiet uv)

node_modules: package-lock.json
	npm ci
	touch node_modules
