# The front door. The work is done by scripts/ and by the crosstls command.

BIN := build/venv/bin
RUN := build/bin/crosstls run $(if $(TESTBED),--testbed $(TESTBED))

.PHONY: help build test lint bench-tls paper bench liboqs deb clean

help: ## List the targets
	@sed -n 's/^\([a-z-]*\):.*## /\1\t/p' Makefile | expand -t 12

build: ## Build everything; then `. build/env.sh`
	@scripts/build.sh

test: ## Run the tests (ARGS= goes to pytest)
	@scripts/prerequisites.sh test
	@scripts/build.sh
	$(BIN)/pytest $(ARGS)

lint: build ## Check format, types and style (ARGS= narrows it to some paths)
	@scripts/lint.sh $(ARGS)

bench-tls: build ## Measure TLS handshakes (TESTBED=docker; ARGS= goes to `crosstls run`)
	$(RUN) $(ARGS)

paper: build ## Reproduce the paper's TLS figures (TESTBED= and ARGS= as above)
	$(RUN) paper $(ARGS)

bench: build ## Time key generation, signing and verifying
	$(BIN)/python -m crosstls.primitives $(ARGS)

liboqs: ## Build liboqs with our engine inside
	@scripts/liboqs-patched.sh $(ARGS)

deb: ## Build the provider's Debian 13 package into dist/
	@packaging/deb.sh

clean: ## Remove build/ and dist/; the cached dependencies stay
	rm -rf build dist
