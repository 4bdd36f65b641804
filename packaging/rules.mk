# Installing and packaging. The Makefile includes this.

SHARE := $(DESTDIR)$(PREFIX)/share
LIBDIR ?= $(PREFIX)/lib
GENERATED := man/man1/glshot.1 bash-completion/completions/glshot zsh/vendor-completions/_glshot \
	fish/vendor_completions.d/glshot.fish
# Debian's zsh looks in vendor-completions under /usr, and every zsh in site-functions under /usr/local.
GENERATED := $(if $(filter /usr,$(PREFIX)),$(GENERATED),$(subst vendor-completions,site-functions,$(GENERATED)))

$(BUILD)/packaging/generate $(BUILD)/packaging/schema: %: %.o $(OBJECTS)
	$(LINK)

$(BUILD)/scene.schema.json: $(BUILD)/packaging/schema packaging/schema_template.json
	@$^ >$@

$(BUILD)/project.schema.json: $(BUILD)/packaging/schema packaging/schema_template.json packaging/project_schema_template.json
	@$^ >$@

$(GENERATED:%=$(BUILD)/share/%): $(BUILD)/share/%: $(BUILD)/packaging/generate packaging/manual.1
	@mkdir -p $(@D)
	$< $(firstword $(subst /, ,$(subst -, ,$*))) >$@
	$(if $(filter man/%,$*),cat packaging/manual.1 >>$@)

# LIBDIR INCLUDEDIR [LINKER_FLAGS]
PKG_CONFIG_FILE = sed 's|@LIBDIR@|$1|; s|@INCLUDEDIR@|$2|; s|@RPATH@|$3|; s|@VERSION@|$(VERSION)|; s|@STATIC_LIBS@|$(LDLIBS) -pthread|' \
	packaging/glshot.pc.in
RPATH := $() -Wl,-rpath,$${libdir}

# With this folder on PKG_CONFIG_PATH, a program builds against the checkout.
$(BUILD)/glshot-uninstalled.pc: packaging/glshot.pc.in Makefile
	@mkdir -p $(@D)
	@$(call PKG_CONFIG_FILE,$(abspath $(BUILD)),$(CURDIR)/include,$(RPATH)) >$@

.PHONY: pictures
pictures: $(BUILD)/glshot
	packaging/pictures $<

# Once installed, the README stands beside the other pages.
$(BUILD)/share/README.md: README.md
	@mkdir -p $(@D)
	@sed 's,docs/,,g' $< >$@

install: all $(GENERATED:%=$(BUILD)/share/%) $(BUILD)/share/README.md
	install -D $(BUILD)/glshot '$(DESTDIR)$(PREFIX)/bin/glshot'
	install -Dm644 include/glshot.h '$(DESTDIR)$(PREFIX)/include/glshot.h'
	install -Dm644 -t '$(DESTDIR)$(LIBDIR)' $(BUILD)/$(SONAME) $(BUILD)/libglshot.a
	ln -sf $(SONAME) '$(DESTDIR)$(LIBDIR)/libglshot.so'
	$(call PKG_CONFIG_FILE,$(LIBDIR),$(PREFIX)/include) | install -Dm644 /dev/stdin '$(DESTDIR)$(LIBDIR)/pkgconfig/glshot.pc'
	$(if $(DESTDIR)$(SUDO),,ldconfig)
	for file in $(GENERATED); do install -Dm644 $(BUILD)/share/$$file '$(SHARE)'/$$file || exit; done
	install -Dm644 -t '$(SHARE)/glshot' $(BUILD)/scene.schema.json $(BUILD)/project.schema.json
	install -Dm644 -t '$(SHARE)/doc/glshot' $(BUILD)/share/README.md docs/*.md
	install -Dm644 -t '$(SHARE)/doc/glshot/images' docs/images/*

uninstall:
	rm -f '$(DESTDIR)$(PREFIX)/bin/glshot' $(GENERATED:%='$(SHARE)'/%) '$(SHARE)/glshot/scene.schema.json' \
		'$(SHARE)/glshot/project.schema.json' $(patsubst docs/%,'$(SHARE)/doc/glshot'/%,$(wildcard docs/*.md docs/images/*)) \
		'$(SHARE)/doc/glshot/README.md' '$(DESTDIR)$(PREFIX)/include/glshot.h' \
		$(addprefix '$(DESTDIR)$(LIBDIR)'/,$(SONAME) libglshot.so libglshot.a pkgconfig/glshot.pc)

EMBREE_PACKAGE := $(if $(wildcard /usr/include/embree4),libembree4-4,libembree3-3)
deb: $(BUILD)/glshot
	rm -rf $(BUILD)/deb
	$(MAKE) --no-print-directory install PREFIX=/usr LIBDIR=/usr/lib/$$($(CC) -print-multiarch) DESTDIR=$(BUILD)/deb/root
	packaging/deb $(BUILD) $(VERSION) '$(EMBREE_PACKAGE), $(CAD_PACKAGE)' $(SONAMES)

PYTHON ?= python3
wheel: $(BUILD)/glshot $(BUILD)/$(SONAME)
	@$(PYTHON) -B packaging/glshot_wheel.py $(BUILD) $(VERSION) $^

dist:
	@mkdir -p $(BUILD)
	tar --sort=name --owner=0 --group=0 --exclude=__pycache__ --transform='s,^,glshot-$(VERSION)/,' -czf $(BUILD)/glshot-$(VERSION).tar.gz \
		.ci .clang-format .clang-tidy .gitignore Makefile README.md bake docs golden include packaging pyproject.toml python scenes shaders src tests
