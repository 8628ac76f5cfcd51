# The commands that people type; CMake does the building. Keep to what GNU make 3.81 accepts.

PREFIX ?= /usr/local
BUILD ?= build
JOBS ?= $(shell getconf _NPROCESSORS_ONLN 2>/dev/null || echo 2)
# More arguments for CMake, such as -DOM_WERROR=ON.
CMAKE_FLAGS ?=

prefix = $(patsubst ~/%,$(HOME)/%,$(PREFIX))
PACKAGES = sh .scripts/packages.sh
NPM_CI = npm ci --ignore-scripts --no-audit --no-fund
TIMED = sh .scripts/timed.sh
# CMake reads this only when it creates a build folder, so an existing folder keeps its generator.
GENERATOR = $$(command -v ninja >/dev/null && echo Ninja || echo 'Unix Makefiles')
# $(call compile,FOLDER,FLAGS[,TARGET]). MAKEFLAGS is cleared so that an inner make runs its own jobs.
compile = CMAKE_GENERATOR="$(GENERATOR)" cmake -S . -B "$(1)" --log-level=WARNING -DCMAKE_BUILD_TYPE=Release \
	$(2) $(CMAKE_FLAGS) >/dev/null \
	&& MAKEFLAGS=-s $(TIMED) build cmake --build "$(1)" --parallel $(JOBS) $(if $(3),--target $(3))
# Twice as many tests as cores, because most of them spend half their time waiting for the disk or a child.
check = $(TIMED) tests ctest --test-dir "$(1)" --parallel $$((2 * $(JOBS))) --output-on-failure --no-tests=error

.PHONY: all run test test-sanitized test-sdk test-serve test-clients test-capture-clients test-completions
.PHONY: test-durable test-sync test-install coverage lint format judge bench install uninstall package clean help
.PHONY: test-browser test-threads test-models test-judge fuzz
.NOTPARALLEL:

all: ## Build the tools into build/bin; install nothing, and name what is missing
	@$(PACKAGES) check build
	@$(call compile,$(BUILD),,tools)

run: ## Install missing packages, build, and show the pipeline on examples/home (or FROM=DIR)
	@$(PACKAGES) install build quick
	@$(call compile,$(BUILD),,tools)
	@sh examples/demo.sh "$(BUILD)/bin" "$$FROM"

test: ## Install missing packages, build, and run the tests
	@$(PACKAGES) install build quick test
	@$(call compile,$(BUILD),-DOM_TESTS=ON)
	@$(call check,$(BUILD))

test-sanitized: ## Run the same compiled tests on libraries and tools built with ASan and UBSan
	@$(PACKAGES) install build quick test
	@$(call compile,$(BUILD),-DOM_TESTS=ON)
	@$(call compile,$(BUILD)/sanitized,$(SANITIZED) -DOM_TESTS_FROM="$(abspath $(BUILD))")
	@$(call check,$(BUILD)/sanitized)
test-sanitized: SANITIZED = -DOM_TESTS=ON -DCMAKE_BUILD_TYPE=None -DOM_SANITIZE=address,undefined

test-threads: ## Run the tests of the tools that have threads, with those under ThreadSanitizer
	@$(PACKAGES) install build quick test
	@$(call compile,$(BUILD),-DOM_TESTS=ON)
	@$(call compile,$(BUILD)/threads,-DCMAKE_BUILD_TYPE=None -DOM_SANITIZE=thread,$(THREADED))
	@sh tests/system/threads/run.sh "$(BUILD)" "$(BUILD)/threads"
test-threads: THREADED = om-browser om-capture om-dream om-parse om-score om-serve

fuzz: ## Fuzz each parser with libFuzzer for FUZZ_SECONDS (300); PART=name fuzzes one
	@$(PACKAGES) install build quick test
	@CXX="$(CLANG)" $(PACKAGES) install fuzz
	@CXX="$(CLANG)" CXXFLAGS="-O1 -Wno-deprecated-declarations" $(call compile,$(BUILD)/fuzz,-DOM_TESTS=ON -DCMAKE_BUILD_TYPE=None,fuzzer)
	@JOBS=$(JOBS) sh tests/fuzz/run.sh "$(BUILD)/fuzz" "$$PART"
fuzz: CLANG = $$(command -v clang++-22 || command -v clang++)
fuzz: override CMAKE_FLAGS += -DOM_SANITIZE=address,undefined,fuzzer-no-link

test-sdk: all ## Drive om-mcp with the official MCP client; needs Node and fetches from npm
	@$(PACKAGES) install node
	cd tests/tools/om-mcp && $(NPM_CI) && npm run --silent lint
	OM_BIN="$(abspath $(BUILD))/bin" node --test tests/tools/om-mcp/*.test.mjs

test-serve: all ## Lint the page, drive it in Chromium and Firefox, and run MCP's conformance suite; fetches from npm
	@$(PACKAGES) install node page
	cd tests && $(NPM_CI) && npm run --silent lint
	OM_BIN="$(abspath $(BUILD))/bin" node --test --test-concurrency=2 tests/tools/om-serve/*.test.mjs

test-browser: all ## Lint the extension, and drive it in Chromium and Firefox, offline; fetches from npm; Linux
	@$(PACKAGES) install test node page namespace
	cd tests && $(NPM_CI) && npm run --silent lint:extension
	OM_BIN="$(abspath $(BUILD))/bin" sh tests/tools/om-browser/offline.sh node --test tests/tools/om-browser/*.test.mjs

test-clients: all ## Show the memory at work in nine real agents, offline; fetches from npm; Linux
	@$(PACKAGES) install node namespace
	@sh tests/system/clients/run.sh "$(BUILD)"

test-capture-clients: ## Run the real Claude Code, Codex and Chromium through om-capture, offline; Linux
	@$(PACKAGES) install build quick test node browser namespace
	@$(call compile,$(BUILD),-DOM_TESTS=ON,om-capture_tests)
	@sh tests/tools/om-capture/clients.sh "$(BUILD)"

test-durable: ## Kill every writer at every step, and 1,000 times at random; cut files at every byte; SEED=n
	@$(PACKAGES) install build quick test
	@$(call compile,$(BUILD),-DOM_TESTS=ON,durable_tests crash_tests)
	@for suite in durable crash; do OM_THOROUGH=1 OM_SEED="$(SEED)" "$(BUILD)/tests/$${suite}_tests" --durations yes || exit; done

test-sync: ## Sync two stores by git and the real Syncthing, offline, over long seeded histories; Linux
	@$(PACKAGES) install build quick test sync namespace
	@$(call compile,$(BUILD),-DOM_TESTS=ON,sync_tests)
	@sh tests/system/sync/run.sh "$(BUILD)"

test-models: ## Run real embedding and language models, also in llama.cpp; needs llama-server, fetches models
	@$(PACKAGES) install build quick test python bench
	@$(call compile,$(BUILD),-DOM_TESTS=ON,tools embed_lines rerank_lines)
	@sh tests/system/models/run.sh "$(BUILD)"

test-judge: all ## Run the shipped local judge; fetches its base model from the hub
	@sh tests/memory/judge/shipped.sh "$(BUILD)/bin"

test-completions: all ## Press Tab in the real bash, zsh and fish
	@$(PACKAGES) install shells
	@sh tests/system/install/completions.sh "$(BUILD)/completions"

test-install: ## Build, test, install and run as a stranger would, in a fresh Debian 12; needs root
	@$(PACKAGES) install chroot
	@JOBS=$(JOBS) sh tests/system/install/fresh.sh "$(BUILD)/fresh"

coverage: ## Run the tests, and fail if they reach under 80% of the lines in common/ and tools/
	@$(PACKAGES) install build quick test coverage
	@$(call compile,$(BUILD)/coverage,-DOM_TESTS=ON -DCMAKE_BUILD_TYPE=None -DOM_COVERAGE=ON)
	@find "$(BUILD)/coverage" -name '*.gcda' -delete
	@$(call check,$(BUILD)/coverage)
	@gcovr --root . --filter common/ --filter tools/ --fail-under-line 80 --txt - "$(BUILD)/coverage"

lint: ## The order of includes, clang-format, clang-tidy, mandoc, shellcheck, ruff and mypy; PART=regex narrows clang-tidy
	@$(PACKAGES) install build quick test lint python
	@JOBS=$(JOBS) sh .scripts/lint.sh check "$(BUILD)/lint" "$$PART"

format: ## Rewrite the sources with clang-format
	@sh .scripts/lint.sh format

judge: ## Train the local judge on DATA="a.jsonl ...", into OUT (the shipped weights); fetches PyTorch
	@test -n "$(DATA)" || { echo 'Name the labelled prompts, as in: make judge DATA="a.jsonl b.jsonl"' >&2; exit 2; }
	@$(PACKAGES) install build quick test python
	@$(call compile,$(BUILD),-DOM_TESTS=ON,print_candidates)
	@python3 -m venv "$(BUILD)/judge"
	@"$(BUILD)/judge/bin/pip" install --quiet --disable-pip-version-check --requirement tests/memory/judge/requirements.txt
	"$(BUILD)/judge/bin/python" -B tests/memory/judge/train.py $(DATA) --candidates "$(BUILD)/tests/memory/judge/print_candidates" --out "$(OUT)"
judge: OUT = common/memory/judge/judge.safetensors

bench: ## Measure speed and memory beside the peers; PART=name runs one benchmark
	@$(PACKAGES) install build quick test bench node python page namespace
	@cd tests/tools/om-mcp && $(NPM_CI) >/dev/null
	@cd tests && $(NPM_CI) >/dev/null
	@python3 -m venv "$(BUILD)/onnx"
	@"$(BUILD)/onnx/bin/pip" install --quiet --disable-pip-version-check onnxruntime==1.32.0
	@$(call compile,$(BUILD),-DOM_TESTS=ON,tools benchmarks)
	@status=0; for each in "$(BUILD)"/bench/$${PART:-*}; do "$$each" || status=1; done; exit $$status

install: all ## Install tools, manual and completions under PREFIX (/usr/local), staged in DESTDIR if given
	@DESTDIR="$(DESTDIR)" cmake --install "$(BUILD)" --prefix "$(prefix)" >/dev/null
	@echo "Installed under $(DESTDIR)$(prefix). Next, as yourself, run: om-init"
	@case ":$$PATH:" in *":$(prefix)/bin:"*) ;; *) echo 'First put it on your PATH: export PATH="$(prefix)/bin:$$PATH"' ;; esac

uninstall: ## Remove what the last `make install` put in place; the store stays
	@while IFS= read -r file || [ -n "$$file" ]; do rm -f "$(DESTDIR)$$file"; done <"$(BUILD)/install_manifest.txt"

package: ## Write a tarball, a .deb, a Homebrew formula and the extension's zip into build/packages
	@$(PACKAGES) install build package
	@$(call compile,$(BUILD),,tools)
	@sh .scripts/dist.sh "$(BUILD)"

clean: ## Remove build/
	rm -rf "$(BUILD)"

help: ## List these targets
	@sed -n 's/^\([a-z-]*\):.*## \(.*\)/\1|\2/p' Makefile | awk -F'|' '{ printf "make %-21s %s\n", $$1, $$2 }'
