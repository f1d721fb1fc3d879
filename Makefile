# The front door. The work is done by scripts/ and by the crosstls command.

BIN := build/venv/bin
RUN := build/bin/crosstls run $(if $(TESTBED),--testbed $(TESTBED))
PYTEST := $(BIN)/pytest --numprocesses $(or $(JOBS),auto) --dist loadfile

# These are for this file's recipes. A make that a recipe starts must not inherit them.
unexport ARGS TESTBED
MAKEOVERRIDES :=
# The tests start Python hundreds of times.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: help build test test-all lint lock bench-tls paper bench research embedded hardware liboqs deb clean

help: ## List the targets
	@sed -n 's/^\([a-z-]*\):.*## /\1\t/p' Makefile | expand -t 12

build: ## Build everything; then `. build/env.sh`
	@scripts/build.sh

test: ## Run the quick tests (ARGS= goes to pytest)
	@scripts/prerequisites.sh test
	@scripts/build.sh
	$(PYTEST) -m 'not slow' $(ARGS)

test-all: ## Run every test: also emulators, sanitizers, Valgrind, Docker and installs
	@scripts/prerequisites.sh test test_all
	@CROSSTLS_QUIC=1 scripts/build.sh
	$(PYTEST) $(ARGS)

lint: build ## Check format, types and style (ARGS= narrows it to some paths)
	@scripts/lint.sh $(ARGS)

lock: build ## Update harness/requirements/ from pyproject.toml (ARGS=--upgrade takes new releases)
	@scripts/lock.sh $(ARGS)

bench-tls: ## Measure TLS handshakes (TESTBED=docker; ARGS= goes to `crosstls run`)
	@scripts/build.sh --sweep
	$(RUN) $(ARGS)

paper: build ## Reproduce the paper's TLS figures (TESTBED= and ARGS= as above)
	$(RUN) paper $(ARGS)

bench: build ## Time key generation, signing and verifying
	build/bin/crosstls bench $(ARGS)

research: build ## Run what is in research/, and print its tables
	build/bin/crosstls bench k2sn $(ARGS)
	@scripts/mceliece.sh
	@scripts/tpm.sh

embedded: build ## Run the secure-boot example on two emulated microcontrollers
	@scripts/embedded.sh $(ARGS)

hardware: build ## Simulate and synthesize the CROSS accelerator (ARGS=--all: every set)
	@scripts/hardware.sh $(ARGS)

liboqs: ## Build liboqs with our engine inside
	@scripts/liboqs-patched.sh $(ARGS)

deb: ## Build the provider's Debian 13 package into dist/
	@provider/packaging/deb.sh

clean: ## Remove build/ and dist/; the cached dependencies stay
	rm -rf build dist
