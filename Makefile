# make            builds build/glshot               make install    honours PREFIX and DESTDIR
# make setup      installs Debian's packages        make deb, wheel, dist  build packages and a source archive
# make demo       draws the classic scenes          make check      lints, and tests under sanitisers and in a browser
# make test       runs the tests                    make bench, fuzz, debian, pictures
#
# Only `setup` installs anything. It takes what the other goals on the command line need.

VERSION := 1.1.0
BUILD ?= build
PREFIX ?= /usr/local
CFLAGS ?= -O3 -g

.DEFAULT_GOAL := all
.DELETE_ON_ERROR:
.SECONDARY:
.PHONY: all setup demo test check bench fuzz install uninstall deb wheel dist clean

PACKAGES := gcc libc6-dev pkg-config libegl-dev libgl-dev libgles-dev libegl-mesa0 libgl1-mesa-dri libpng-dev libisal-dev \
	libjpeg-dev libstb-dev libyaml-dev libjansson-dev libcglm-dev libassimp-dev libmeshoptimizer-dev libdraco-dev g++ \
	libzip-dev libexpat1-dev libwebp-dev libopenexr-dev liblcms2-dev libxxhash-dev libtiff-dev libzstd-dev
PACKAGES += libembree-dev libocct-data-exchange-dev
PACKAGES_test := libcmocka-dev bats libosmesa6 pngcheck ffmpeg imagemagick jq parallel libxml2-utils procps bsdutils locales \
	python3-jsonschema python3-yaml cmake python3-pytest python3-pytest-xdist python3-numpy python3-pil glslang-tools git git-lfs strace
PACKAGES_check := $(PACKAGES_test) clang clang-format clang-tidy libclang-rt-dev shellcheck flake8 chromium firefox-esr \
	zsh fish groff-base dpkg-dev mypy python3-venv
PACKAGES_bench := python3-moderngl python3-numpy python3-pil libgl-dev f3d xvfb assimp-testmodels assimp-utils time
PACKAGES_fuzz := clang libclang-rt-dev
PACKAGES_pictures := ffmpeg imagemagick openscad python3-numpy
PACKAGES_deb := dpkg-dev
PACKAGES_wheel := python3
PACKAGES_debian := debootstrap debian-archive-keyring rsync
GOALS := $(filter-out setup,$(MAKECMDGOALS))
SUDO := $(if $(filter 0,$(shell id -u)),,sudo)

ifneq ($(filter setup,$(MAKECMDGOALS)),)

# FOR names more goals to install for. The other goals run in a second make, which sees the new libraries.
setup:
	@missing=; for package in $(sort $(PACKAGES) $(foreach goal,$(GOALS) $(FOR),$(PACKAGES_$(goal)))); do \
		dpkg-query -Wf '$${Status}\n' $$package 2>/dev/null | grep -q 'ok installed' || missing="$$missing $$package"; \
	done; \
	test -z "$$missing" || { $(SUDO) apt-get update && \
		$(SUDO) env DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends $$missing; }
	$(if $(GOALS),@$(MAKE) --no-print-directory $(if $(filter -j%,$(MAKEFLAGS)),,-j$$(nproc)) $(GOALS))
$(GOALS): setup
	@:

else

LINKED := libpng libisal libjpeg stb yaml-0.1 jansson
# Only their headers are used. But for cglm and xxHash, they are opened at run time, so they cost other commands nothing.
HEADERS_ONLY := egl glesv2 cglm libxxhash assimp libzip expat libwebp libwebpdemux OpenEXR lcms2 libtiff-4 libzstd
MISSING := $(shell for name in $(LINKED) $(HEADERS_ONLY); do pkg-config --exists $$name 2>/dev/null || echo $$name; done)
ifneq ($(and $(MISSING),$(filter-out clean debian dist uninstall,$(or $(GOALS),all))),)
$(error pkg-config cannot find: $(MISSING). Run `make setup`, or install: $(PACKAGES))
endif

# Each of these is opened by the soname that it has here, which the source knows as SONAME_name.
OPENED := draco assimp meshoptimizer zip expat webp webpdemux OpenEXRCore lcms2 tiff zstd
SONAMES := $(foreach name,$(OPENED),$(name)=$(shell objdump -p $$($(CC) -print-file-name=lib$(name).so) 2>/dev/null | \
	sed -n 's/ *SONAME *//p'))
DRACO_MODULE := $(BUILD)/draco_module.so
ALL_CPPFLAGS := -Isrc -Iinclude -D_GNU_SOURCE -DGLSHOT_VERSION='"$(VERSION)"' $(foreach pair,$(SONAMES),-DSONAME_$(subst =,='",$(pair))"') \
	-DDRACO_MODULE='"$(DRACO_MODULE)"' $(patsubst -I%,-isystem %,$(shell pkg-config --cflags $(LINKED) $(HEADERS_ONLY) 2>/dev/null)) $(CPPFLAGS)
# Contraction is off so that x86-64 and arm64 compute the same cameras and verdicts. The two other -f options change no
# value, and let loops vectorise. Table rows leave out what is zero, hence the one -Wno.
ALL_CFLAGS := -std=c11 -pthread -fPIC -fvisibility=hidden -ffp-contract=off -fno-math-errno -fno-trapping-math -Wall -Wextra -Wshadow \
	-Wstrict-prototypes -Wmissing-prototypes -Wno-missing-field-initializers $(CFLAGS)
LDLIBS := $(shell pkg-config --libs $(LINKED) 2>/dev/null) -ldl -lm -lresolv
LINK = @echo "linking $@"; $(CC) $(ALL_CFLAGS) $(LDFLAGS) -o $@ $^ $(LDLIBS)

EMBEDDED := $(sort $(shell find scenes shaders src/app/suite/page -type f))
SOURCES := $(sort $(shell find src -name '*.c'))
LIBRARY_OBJECTS := $(patsubst %.c,$(BUILD)/%.o,$(filter-out src/app/%,$(SOURCES))) $(BUILD)/embedded_files.o
OBJECTS := $(patsubst %.c,$(BUILD)/%.o,$(filter-out src/app/cli/main.c,$(filter src/app/%,$(SOURCES)))) $(LIBRARY_OBJECTS)
SONAME := libglshot.so.1
LIBRARIES := $(BUILD)/$(SONAME) $(BUILD)/libglshot.so $(BUILD)/libglshot.a $(BUILD)/glshot-uninstalled.pc

all: $(BUILD)/glshot $(LIBRARIES) $(BUILD)/scene.schema.json $(BUILD)/project.schema.json

$(BUILD)/glshot: $(BUILD)/src/app/cli/main.o $(OBJECTS)
	$(LINK)

# The list also hides what the compiler makes for VECTORISED functions. Drivers' threads may outlive a dlclose.
$(BUILD)/$(SONAME): $(LIBRARY_OBJECTS) packaging/libglshot.map
	@echo "linking $@"; $(CC) $(ALL_CFLAGS) $(LDFLAGS) -shared -Wl,-soname,$(SONAME),--version-script,$(lastword $^),-z,defs,-z,nodelete \
		-o $@ $(LIBRARY_OBJECTS) $(LDLIBS)
$(BUILD)/libglshot.so: $(BUILD)/$(SONAME)
	@ln -sf $(SONAME) $@

# As one object, so that the engine's own names can be made local.
$(BUILD)/libglshot.a: $(LIBRARY_OBJECTS)
	@echo "linking $@"; $(LD) -r --force-group-allocation -o $(@:.a=.o) $^
	@objcopy --wildcard --keep-global-symbol='glshot_*' $(@:.a=.o) && $(RM) $@ && $(AR) rcs $@ $(@:.a=.o)

$(BUILD)/%.o: %.c Makefile
	@mkdir -p $(@D)
	@echo "compiling $<"
	@$(CC) $(ALL_CPPFLAGS) $(ALL_CFLAGS) -MMD -MP -c -o $@ $<

# Draco has only a C++ interface. This module wraps it, and draco.c embeds the module.
$(DRACO_MODULE): src/import/gltf/draco_module.cc src/import/gltf/draco_module.h
	@mkdir -p $(@D)
	@echo "compiling $<"
	@$(CXX) -Isrc $(CPPFLAGS) -std=c++17 -O2 -Wall -Wextra $(filter -Werror,$(CFLAGS)) $(CXXFLAGS) -fPIC -shared -s -o $@ $< -ldraco
$(BUILD)/src/import/gltf/draco.o: $(DRACO_MODULE)

# So has Open CASCADE, whose 7.8 renamed the libraries for STEP and IGES. cad.c embeds this module.
CAD_MODULE := $(BUILD)/cad_module.so
OCCT_INCLUDE ?= /usr/include/opencascade
OCCT_RELEASE := $(shell sed -n 's/^.define OCC_VERSION_STRING *"\(.*\)".*/\1/p' $(OCCT_INCLUDE)/Standard_Version.hxx 2>/dev/null)
CAD_PACKAGE := libocct-data-exchange-$(OCCT_RELEASE)
OCCT_LIBRARIES := $(if $(filter 7.6 7.7,$(OCCT_RELEASE)),STEP STEPAttr STEPBase IGES,DESTEP DEIGES) XSBase Mesh ShHealing TopAlgo BRep \
	GeomBase G3d Math ernel
$(BUILD)/%.o: %.cc src/import/cad/module.h $(wildcard src/import/cad/module/*.h)
	$(if $(OCCT_RELEASE),,$(error Open CASCADE is not in $(OCCT_INCLUDE). Run `make setup`, or install libocct-data-exchange-dev))
	@mkdir -p $(@D)
	@echo "compiling $<"
	@$(CXX) -Isrc -isystem $(OCCT_INCLUDE) $(CPPFLAGS) -std=c++17 -O1 -ffp-contract=off -Wall -Wextra -Wno-missing-field-initializers \
		$(filter -Werror,$(CFLAGS)) $(CXXFLAGS) -fPIC -fvisibility=hidden -c -o $@ $<
$(BUILD)/cad_module.so: $(patsubst %.cc,$(BUILD)/%.o,$(sort $(wildcard src/import/cad/module/*.cc)))
	@echo "linking $@"; $(CXX) $(CXXFLAGS) -shared -s -Wl,-z,defs -o $@ $^ $(OCCT_LIBRARIES:%=-lTK%)
$(BUILD)/src/import/cad/cad.o: $(CAD_MODULE)
$(BUILD)/src/import/cad/cad.o $(BUILD)/tidy/src/import/cad/cad: \
	private ALL_CPPFLAGS += -DCAD_MODULE='"$(CAD_MODULE)"' -DCAD_PACKAGE='"$(CAD_PACKAGE)"'

# The studio is prefiltered here, and render/ibl/studio.c embeds it.
$(BUILD)/bake/studio: %: %.o $(patsubst %,$(BUILD)/src/%.o,render/ibl/panorama render/ibl/prefilter image/cubemap image/image \
		base/buffer base/error base/memory base/text)
	$(LINK)
$(BUILD)/studio.bin: $(BUILD)/bake/studio
	@$< >$@
$(BUILD)/src/render/ibl/studio.o: $(BUILD)/studio.bin
$(BUILD)/src/render/ibl/studio.o $(BUILD)/tidy/src/render/ibl/studio: private ALL_CPPFLAGS += -DBAKED_STUDIO='"$(BUILD)/studio.bin"'

# The folders are prerequisites too, so that a deleted file leaves the binary.
$(BUILD)/embedded_files.o: packaging/embed $(EMBEDDED) $(sort $(dir $(EMBEDDED)))
	@mkdir -p $(@D)
	@packaging/embed $(EMBEDDED) >$(@:.o=.c)
	@$(CC) $(ALL_CPPFLAGS) $(ALL_CFLAGS) -c -o $@ $(@:.o=.c)

$(BUILD)/src/import/assimp/library.o $(BUILD)/tidy/src/import/assimp/library: \
	ALL_CPPFLAGS += -DVERSION_assimp='"$(shell pkg-config --modversion assimp)"'

demo: $(BUILD)/glshot
	$< render mvp-cube cubemap-sphere toon-torus globe hammer -o $(BUILD)/demo/

clean:
	rm -rf $(BUILD)

include tests/rules.mk packaging/rules.mk
-include $(wildcard $(SOURCES:%.c=$(BUILD)/%.d) $(addprefix $(BUILD)/,bake/*.d tests/*/*.d packaging/*.d))

endif
