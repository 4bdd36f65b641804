# Tests, checks, benchmarks and fuzzers. The Makefile includes this.

C_FILES := $(sort $(shell find include src bake tests packaging -name '*.[ch]' -o -name '*.cc'))
SHELL_FILES := .ci/run packaging/embed packaging/deb packaging/pictures tests/run tests/layers tests/debian tests/relit/update tests/drivers/find-angle $(wildcard tests/*/*.bats tests/*/*.bash)
SANITISE := -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all -fno-omit-frame-pointer
FUZZ_SECONDS ?= 600
FUZZERS := $(basename $(notdir $(wildcard tests/fuzz/*.c)))

.PHONY: lint layers strict sanitised delivery debian $(FUZZERS:%=fuzz-%)

$(BUILD)/tests/units: $(patsubst %.c,$(BUILD)/%.o,$(wildcard tests/unit/*.c)) $(OBJECTS)
	$(LINK) -lcmocka

$(BUILD)/tests/library_tests: $(patsubst %.c,$(BUILD)/%.o,$(wildcard tests/library/*.c) tests/unit/main.c) $(LIBRARY_OBJECTS)
	$(LINK) -lcmocka -lEGL -lGLESv2

# ONLY runs the files in tests/cli/ whose names hold one of its words, and SKIP leaves such files out.
named = $(foreach word,$1,$(or $(wildcard tests/cli/*$(word)*.bats),$(error No file in tests/cli/ has "$(word)" in its name)))
test: all $(BUILD)/tests/units $(BUILD)/tests/library_tests
	@tests/run $(BUILD) $(filter-out $(call named,$(SKIP)),$(sort $(call named,$(or $(ONLY),*))))

# The tests and the package on another release of Debian, in chroots that stay in CHROOTS.
RELEASE ?= trixie
CHROOTS ?= $(BUILD)/debian
debian:
	@mkdir -p '$(CHROOTS)'
	$(SUDO) env MIRROR='$(MIRROR)' tests/debian $(RELEASE) '$(CHROOTS)/$(RELEASE)' ONLY='$(ONLY)' SKIP='$(SKIP)' \
		DEBFULLNAME="$$DEBFULLNAME" DEBEMAIL="$$DEBEMAIL"

check: lint strict sanitised delivery

TIDIED := $(patsubst %.c,$(BUILD)/tidy/%,$(filter %.c,$(C_FILES)))
lint: layers $(TIDIED)
	@echo "checking the format"; clang-format --dry-run --Werror $(C_FILES)
	@echo "checking the scripts"; shellcheck -x $(SHELL_FILES) && /usr/bin/python3 -m flake8 packaging python tests
	@echo "checking the types"; /usr/bin/python3 -m mypy --strict --no-error-summary --cache-dir $(BUILD)/mypy python packaging/*.py

layers: $(OBJECTS)
	tests/layers $(BUILD)

# Without a bound on the paths that it follows in each function, the analyser would take most of CI's time.
ANALYSER := -Xclang -analyzer-config -Xclang max-nodes=20000
$(BUILD)/tidy/%: %.c .clang-tidy $(BUILD)/tidy/include/cglm
	@mkdir -p $(@D)
	@echo "linting $<"; clang-tidy --quiet $< -- -isystem $(BUILD)/tidy/include $(ALL_CPPFLAGS) -std=c11 $(ANALYSER) \
		-Wp,-dependency-file,$@.d,-MT,$@,-MP 2>$@.log || { cat $@.log; exit 1; }
	@sed -i 's|$(CURDIR)/||' $@.d && touch $@
-include $(wildcard $(TIDIED:=.d))

# clang-tidy walks every inline function that a file includes, and then hides what it found in them. cglm's would take half
# of its time, so it is given their prototypes alone.
CGLM := $(shell pkg-config --variable=includedir cglm)/cglm
$(BUILD)/tidy/include/cglm: $(CGLM)/version.h
	@rm -rf $@ && mkdir -p $(@D) && cp -r $(CGLM) $@
	@find $@ -name '*.h' | xargs perl -0pi -e 's/^CGLM_INLINE\n(.*?\))\s*\{\n.*?^\}/$$1;/gms; s/^#include "simd\/intrin.h"//m'

strict:
	@$(MAKE) --no-print-directory BUILD=$(BUILD)/strict CFLAGS='$(CFLAGS) -Werror' all

# The manual's examples, the released flags and the two sweeps of the built-in scenes are slow here, and run the same code as the other tests.
# -g1 is all that a stack trace needs. At a fixed address, megabytes of the sanitisers' tables need no relocating at each start.
# As shared libraries, GCC's UBSan and ASan cannot both write their reports to files.
STATIC_SANITISERS := $(if $(findstring clang,$(CC)),,-static-libasan -static-libubsan)
# libstdc++'s operator new would end a leak's stack trace before the library that leaks.txt names, so ASan's are exported.
NEW_AND_DELETE := -Wl,--export-dynamic-symbol=_Zn[wa]m*,--export-dynamic-symbol=_Zd[la]Pv*
sanitised: $(DRACO_MODULE) $(CAD_MODULE)
	@$(MAKE) --no-print-directory BUILD=$(BUILD)/sanitised DRACO_MODULE=$< CAD_MODULE=$(CAD_MODULE) \
		CFLAGS='-O1 -g1 -fno-pie $(SANITISE)' KERNEL_CFLAGS=-O3 \
		LIBRARIES= LDFLAGS='-no-pie $(STATIC_SANITISERS) $(NEW_AND_DELETE) tests/sanitiser/keep_loaded.c' \
		SKIP='manual release_1_0_0 random_edits scene_goldens $(SKIP)' test

# Under the sanitisers, these folders' loops take seconds for each picture, so they repay the slower compiling.
$(patsubst %,$(BUILD)/src/%/%.o,compare render/ibl render/occlusion): ALL_CFLAGS += $(KERNEL_CFLAGS)

# What needs more than `make test` installs: the report in a browser, ANGLE, the packages, the shells' completions, and actionlint.
ACTIONLINT := $(or $(shell command -v actionlint),$(BUILD)/actionlint/bin/actionlint)
delivery: all $(BUILD)/angle/libEGL.so $(ACTIONLINT)
	PATH="$$PATH:$(abspath $(dir $(ACTIONLINT)))" GLSHOT=$(abspath $(BUILD))/glshot ANGLE=$(abspath $(BUILD))/angle/libEGL.so bats tests/delivery

# Debian has no package of it.
$(BUILD)/actionlint/bin/actionlint:
	@command -v micromamba >/dev/null || { echo 'Put actionlint on the PATH, or micromamba, which can fetch it.' >&2; exit 1; }
	micromamba create --quiet --yes --prefix $(abspath $(BUILD))/actionlint --override-channels --channel conda-forge actionlint

$(BUILD)/angle/libEGL.so:
	tests/drivers/find-angle $(@D)

$(BUILD)/tests/bench/encode: $(BUILD)/tests/bench/encode.o $(OBJECTS)
	$(LINK)

# ONLY names some of the benchmarks in tests/bench/run.py.
bench: $(BUILD)/glshot $(BUILD)/$(SONAME) $(BUILD)/tests/bench/encode
	@/usr/bin/python3 tests/bench/run.py $(BUILD) $(ONLY)

$(FUZZERS:%=$(BUILD)/tests/fuzz/%): %: %.o $(OBJECTS)
	$(LINK) -fsanitize=fuzzer

# ONLY names some of the fuzzers.
fuzz:
	@$(MAKE) --no-print-directory BUILD=$(BUILD)/fuzz CC=clang CFLAGS='-O1 -g $(SANITISE) -fsanitize=fuzzer-no-link' \
		$(addprefix fuzz-,$(or $(ONLY),$(FUZZERS)))

# A fuzzer starts from these, and from the files in tests/fuzz/seeds/NAME/.
SEEDS_scene := $(wildcard scenes/*.yaml tests/fuzz/*.yaml)
SEEDS_shader := $(wildcard shaders/*.frag shaders/glshot/*.* shaders/glshot/hosts/*.*) tests/delivery/webgl.glsl
SEEDS_pattern := tests/fuzz/pattern.txt
SEEDS_report := tests/fuzz/results.json

$(FUZZERS:%=fuzz-%): fuzz-%: $(BUILD)/tests/fuzz/%
	@mkdir -p $(BUILD)/corpus/$* && cp $(SEEDS_$*) $(wildcard tests/fuzz/seeds/$*/*) $(BUILD)/corpus/$*
	$< -max_total_time=$(FUZZ_SECONDS) -timeout=20 -rss_limit_mb=4096 -max_len=16384 -verbosity=0 -print_funcs=0 -print_final_stats=1 \
		-artifact_prefix=$(BUILD)/$*- $(BUILD)/corpus/$*
