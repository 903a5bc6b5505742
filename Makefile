# Uses uv from PATH, or else installs a private copy in .uv.
UV := $(shell command -v uv || echo .uv/bin/uv)

# PyTorch, for tools and peers, has an environment of its own, so that the usual one stays small.
LEARNED := .venv-learned
TORCH := torch==2.13.0

LOWEST := .venv-lowest
TEST_TOOLS := distributed hatchling httpx hypothesis ipykernel nbclient pandas playwright pytest pytest-timeout scikit-learn
PLATFORMS := x86_64-apple-darwin aarch64-apple-darwin x86_64-pc-windows-msvc aarch64-manylinux_2_28

.PHONY: run graphs networks test test-learned test-lowest platforms lint bench bench-learned fuzz screenshots

run: $(UV)
	$(UV) run --frozen --no-dev grabcat $(ARGS)

test-learned: $(LEARNED)/installed
	GRABCAT_TEST_LEARNED=1 $(LEARNED)/bin/pytest tests/models $(ARGS)

test: $(UV)
	$(UV) run --frozen pytest $(ARGS)

# Without the browsers, which do not depend on these versions. The kernels are cached apart.
test-lowest: $(UV)
	$(UV) venv --quiet --clear $(LOWEST)
	$(UV) pip compile --quiet --resolution lowest-direct pyproject.toml -o $(LOWEST)/lowest.txt
	$(UV) pip install --quiet --python $(LOWEST) -r $(LOWEST)/lowest.txt -e . $(TEST_TOOLS)
	NUMBA_CACHE_DIR=$(CURDIR)/$(LOWEST)/kernels $(LOWEST)/bin/pytest --ignore tests/browser $(ARGS)

# Fails if `make run` would have to compile a library on one of these.
platforms: $(UV)
	for platform in $(PLATFORMS); do for python in 3.11 3.13; do \
		echo "$$platform, Python $$python"; \
		$(UV) export --quiet --frozen --no-dev --no-emit-project --no-hashes | MACOSX_DEPLOYMENT_TARGET=13.0 \
		$(UV) pip install --quiet --dry-run --no-build --target .uv/none --python-platform $$platform --python-version $$python -r - \
		|| exit 1; \
	done; \
	MACOSX_DEPLOYMENT_TARGET=13.0 $(UV) sync --quiet --frozen --no-dev --no-install-project --dry-run --no-build --python-platform $$platform || exit 1; \
	done

lint: $(UV) node_modules
	$(UV) lock --check
	$(UV) run --frozen ruff check
	$(UV) run --frozen ruff format --check
	$(UV) run --frozen mypy
	$(UV) run --frozen lint-imports
	npx biome ci --error-on-warnings
	node tools/check_browsers.mjs static/js static/css

bench: $(UV)
	$(UV) run --frozen --group bench python -m benchmarks $(ARGS)

bench-learned: $(LEARNED)/installed
	$(LEARNED)/bin/python -m benchmarks $(or $(ARGS),learned)

graphs: $(LEARNED)/installed
	$(LEARNED)/bin/python -m tools.graphs $(ARGS)

# ARGS names the folder of labelled photos, and then one for 14 GB of working files.
networks: $(LEARNED)/installed
	$(LEARNED)/bin/python -m tools.subject_head.train $(ARGS)
	$(LEARNED)/bin/python -m tools.edge_corrector.train $(ARGS)

fuzz: $(UV)
	$(UV) run --frozen --group fuzz python -m tests.fuzz

screenshots: $(UV)
	$(UV) run --frozen python -m docs.screenshots

# PyTorch comes by pip, so that TORCH_INDEX or pip's own settings can choose its build. All else
# is installed at its locked version.
$(LEARNED)/installed: uv.lock | $(UV)
	test -x $(LEARNED)/bin/pip || $(UV) venv --quiet --seed --allow-existing $(LEARNED)
	@test -n "$(TORCH_INDEX)" || test "$$(uname)" != Linux || echo "On Linux, PyTorch's usual \
	build takes several GB. For the small one, add TORCH_INDEX=https://download.pytorch.org/whl/cpu"
	$(LEARNED)/bin/pip install --quiet --no-compile $(TORCH) $(if $(TORCH_INDEX),--index-url $(TORCH_INDEX))
	$(UV) export --quiet --frozen --no-hashes --group torch --prune torch -o $(LEARNED)/locked.txt
	$(UV) pip install --quiet --python $(LEARNED) -r $(LEARNED)/locked.txt
	touch $@

# Debian's Python comes without pip in new environments, so its own pip is tried first.
.uv/bin/uv:
	python3 -m pip install --quiet --target .uv uv || (python3 -m venv .uv && .uv/bin/pip install --quiet uv)

node_modules: package-lock.json
	npm ci
	touch node_modules
