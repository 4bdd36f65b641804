# Installing and packaging. The Makefile includes this.

SHARE := $(DESTDIR)$(PREFIX)/share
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

.PHONY: pictures
pictures: $(BUILD)/glshot
	packaging/pictures $<

# Once installed, the README stands beside the other pages.
$(BUILD)/share/README.md: README.md
	@mkdir -p $(@D)
	@sed 's,docs/,,g' $< >$@

install: all $(GENERATED:%=$(BUILD)/share/%) $(BUILD)/share/README.md
	install -D $(BUILD)/glshot '$(DESTDIR)$(PREFIX)/bin/glshot'
	for file in $(GENERATED); do install -Dm644 $(BUILD)/share/$$file '$(SHARE)'/$$file || exit; done
	install -Dm644 -t '$(SHARE)/glshot' $(BUILD)/scene.schema.json $(BUILD)/project.schema.json
	install -Dm644 -t '$(SHARE)/doc/glshot' $(BUILD)/share/README.md docs/*.md
	install -Dm644 -t '$(SHARE)/doc/glshot/images' docs/images/*

uninstall:
	rm -f '$(DESTDIR)$(PREFIX)/bin/glshot' $(GENERATED:%='$(SHARE)'/%) '$(SHARE)/glshot/scene.schema.json' \
		'$(SHARE)/glshot/project.schema.json' $(patsubst docs/%,'$(SHARE)/doc/glshot'/%,$(wildcard docs/*.md docs/images/*)) \
		'$(SHARE)/doc/glshot/README.md'

deb: $(BUILD)/glshot
	rm -rf $(BUILD)/deb
	$(MAKE) --no-print-directory install PREFIX=/usr DESTDIR=$(BUILD)/deb/root
	packaging/deb $(BUILD) $(VERSION) $(SONAMES)

dist:
	@mkdir -p $(BUILD)
	tar --sort=name --owner=0 --group=0 --transform='s,^,glshot-$(VERSION)/,' -czf $(BUILD)/glshot-$(VERSION).tar.gz \
		.ci .clang-format .clang-tidy .gitignore Makefile README.md bake docs golden packaging scenes shaders src tests
