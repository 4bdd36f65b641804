VERSION := 1.0.0
BUILD ?= build
PREFIX ?= /usr/local
CFLAGS ?= -O3 -g

LINKED := libpng libisal libturbojpeg stb yaml-0.1 jansson
# Only their headers are used here. EGL and Assimp are opened at run time, and only by commands that need them.
HEADERS_ONLY := egl glesv2 cglm assimp

# Contraction is off so that x86-64 and arm64 compute the same cameras and verdicts.
ALL_CPPFLAGS = -Isrc -D_GNU_SOURCE -DGLSHOT_ASSIMP_LIBRARY='"$(ASSIMP_LIBRARY)"' -DGLSHOT_VERSION='"$(VERSION)"' $(LIBRARY_CFLAGS) $(CPPFLAGS)
ALL_CFLAGS = -std=c11 -pthread -ffp-contract=off -fno-math-errno -fno-trapping-math -Wall -Wextra -Wshadow \
	-Wstrict-prototypes -Wmissing-prototypes -Wno-missing-field-initializers $(CFLAGS)
LIBRARY_CFLAGS := $(shell pkg-config --cflags $(LINKED) $(HEADERS_ONLY) 2>/dev/null)
ASSIMP_LIBRARY := libassimp.so.$(firstword $(subst ., ,$(shell pkg-config --modversion assimp 2>/dev/null)))
LDLIBS := $(shell pkg-config --libs $(LINKED) 2>/dev/null) -ldl -lm -lresolv

SOURCES := $(wildcard src/*/*.c)
EMBEDDED := $(sort $(shell find scenes shaders -type f) $(wildcard src/suite/page/*))
OBJECTS := $(filter-out %/main.o,$(SOURCES:%.c=$(BUILD)/%.o)) $(BUILD)/embedded_files.o

.PHONY: all objects
all: $(BUILD)/glshot
objects: $(OBJECTS)

$(BUILD)/glshot: $(BUILD)/src/cli/main.o $(OBJECTS)
	$(CC) $(ALL_CFLAGS) $(LDFLAGS) -o $@ $^ $(LDLIBS)

$(BUILD)/%.o: %.c Makefile
	@mkdir -p $(@D)
	$(CC) $(ALL_CPPFLAGS) $(ALL_CFLAGS) -MMD -MP -c -o $@ $<

# The folders are prerequisites too, so that a deleted file leaves the binary.
$(BUILD)/embedded_files.o: packaging/embed $(EMBEDDED) $(sort $(dir $(EMBEDDED)))
	@mkdir -p $(@D)
	@packaging/embed $(EMBEDDED) >$(@:.o=.c)
	$(CC) $(ALL_CPPFLAGS) $(ALL_CFLAGS) -c -o $@ $(@:.o=.c)

-include $(wildcard $(BUILD)/*/*/*.d)
