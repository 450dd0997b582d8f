# make            build the programs into build/bin
# make deps GOAL  first install the Debian or Ubuntu packages that GOAL lacks
# make demo       print a report on a bundled sample
# make check      run the tests; with SANITIZE=address,undefined, under those sanitizers
# make browser    run the tests of HTML reports, in Chromium and Firefox; make check-all runs both
# make lint       run the linters; make format applies clang-format
# make bench      measure speed and memory; profpipe-speed(7) has BENCH_FILES and its other settings
# make fuzz       fuzz the parsers with libFuzzer; tests/fuzz/fuzz.mk has its settings
# make install    honours PREFIX and DESTDIR, as does uninstall
# make dist       pack the last commit into a tarball in build; make deb makes a Debian package
# V=1 shows the commands. Settings can be kept in config.mk.

-include config.mk

PREFIX ?= /usr/local
CFLAGS ?= -O2 -g
comma := ,
BUILD ?= build$(if $(SANITIZE),/$(subst $(comma),-,$(SANITIZE)))

WARNINGS := -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wformat=2 -Wno-format-nonliteral \
	-Wstrict-prototypes -Wmissing-prototypes -Wvla -Wno-missing-field-initializers
LANGUAGE := -std=c11 -D_XOPEN_SOURCE=700 -D_FILE_OFFSET_BITS=64 -Icommon -include base/prelude.h
SANITIZERS := $(if $(SANITIZE),-fsanitize=$(SANITIZE) -fno-sanitize-recover=all)
COMPILE = $(CC) $(LANGUAGE) $(WARNINGS) $(if $(WERROR),-Werror) -pthread $(SANITIZERS) \
	$(CPPFLAGS) $(CFLAGS)
# The tests look for sanitizers' logs, and gcc's shared UBSan writes none when ASan is loaded too.
STATIC_UBSAN := $(if $(SANITIZE),$(if $(findstring clang,$(shell $(CC) --version)),,-static-libubsan))
# --as-needed leaves SQLite and libyaml out of the programs that do not use them.
LINK = $(CC) -pthread $(SANITIZERS) $(STATIC_UBSAN) $(CFLAGS) $(LDFLAGS) -Wl,--as-needed
LIBRARIES = -lsqlite3 -lyaml -lz -lm $(LDLIBS)

quiet = $(if $(V),,@printf '  %-5s %s\n' $(1) $@;)
objects = $(patsubst %.c,$(BUILD)/obj/%.o,$(wildcard $(1:%=%/*.c) $(1:%=%/*/*.c)))

NAMES := $(patsubst cmd/%/main.c,%,$(wildcard cmd/*/main.c))
PROGRAMS := $(NAMES:%=$(BUILD)/bin/%)
COMMON := $(BUILD)/libcommon.a
GENERATOR := $(BUILD)/tests/prof-synth
SIMULATOR := $(BUILD)/tests/prof-simulate
JOB_SIMULATOR := $(BUILD)/tests/prof-job
CONSENTING_READER := $(BUILD)/tests/abbreviated
FAILING_MALLOC := $(BUILD)/tests/failing-malloc.so
UNIT_TESTS := $(patsubst tests/unit/%.c,$(BUILD)/tests/unit/%,$(wildcard tests/unit/*.c))
# The programs find recipes at ../share/profpipe, here as in an installed tree.
RECIPES := $(patsubst pipelines/%,$(BUILD)/share/profpipe/%,\
	$(wildcard pipelines/*.yaml pipelines/*/*.yaml pipelines/*.mk))
COMPLETIONS := share/bash-completion/completions
C_FILES := $(wildcard common/*/*.[ch] cmd/*/*.[ch] cmd/*/*/*.[ch] tests/*/*.[ch])
ASSETS := $(foreach folder,page views,$(sort $(wildcard cmd/fmt-html/$(folder)/*)))
NODE_TOOLS := tests/browser/node_modules/.package-lock.json
SHELL_FILES := $(wildcard .ci/run .ci/*.sh cmd/*/*sh tests/*.sh tests/*/*.sh tests/*/*.bash tests/*/*.bats)
MANUALS := $(wildcard man/*.[1-7])

.PHONY: all deps demo check browser check-all check-build lint lint-scripts tidy format bench samples
.PHONY: install uninstall dist deb clean FORCE
.DELETE_ON_ERROR:
.SECONDARY:
.SECONDEXPANSION:

all: $(PROGRAMS) $(RECIPES) $(BUILD)/$(COMPLETIONS)/profpipe

PACKAGES = CC='$(CC)' CPPFLAGS='$(CPPFLAGS)' sh .ci/packages.sh
AFTER_DEPS := $(filter deps,$(MAKECMDGOALS))
PACKAGE_GROUPS := $(patsubst lint,lint browser,$(MAKECMDGOALS:check-all=check browser))

deps:
	@$(PACKAGES) install build $(filter deb check browser lint bench fuzz,$(PACKAGE_GROUPS))

# Rewritten only when the flags change, which rebuilds everything.
$(BUILD)/flags: FORCE | $(AFTER_DEPS)
	@flags='$(COMPILE) $(LDFLAGS) $(LDLIBS)'; \
	if [ "$$flags" != "$$(cat $@ 2>/dev/null)" ]; then \
		$(PACKAGES) require build && mkdir -p $(@D) && printf '%s\n' "$$flags" >$@; \
	fi

$(BUILD)/obj/%.o: %.c $(BUILD)/flags
	@mkdir -p $(@D)
	$(call quiet,CC)$(COMPILE) -MMD -MP -c -o $@ $<

# Only these files use what the C library has beyond POSIX.1-2008, such as memmem().
GNU_FILES := base/alloc base/tasks base/text io/output io/pipe_ring
$(GNU_FILES:%=$(BUILD)/obj/common/%.o) $(GNU_FILES:%=$(BUILD)/tidy/common/%.ok): \
	private LANGUAGE += -D_GNU_SOURCE

$(COMMON): $(call objects,common/*)
	@rm -f $@
	$(call quiet,AR)$(AR) rcs $@ $^

$(BUILD)/bin/%: $$(call objects,cmd/$$*) $(COMMON)
	@mkdir -p $(@D)
	$(call quiet,LD)$(LINK) -o $@ $^ $(LIBRARIES)

$(BUILD)/bin/fmt-html $(BUILD)/bin/fmt-msop: $(BUILD)/assets.o

$(BUILD)/assets.o: cmd/fmt-html/embed.sh $(ASSETS) $(BUILD)/flags
	@sh $< $(ASSETS) >$(@:.o=.c)
	$(call quiet,CC)$(COMPILE) -c -o $@ $(@:.o=.c)

$(BUILD)/share/profpipe/%: pipelines/%
	@mkdir -p $(@D)
	@cp $< $@

$(BUILD)/$(COMPLETIONS)/profpipe: cmd/profpipe/completion.bash $(NAMES:%=cmd/%/main.c)
	@mkdir -p $(@D)
	@{ cat $<; echo; echo 'complete -o default -F _profpipe $(NAMES)'; } >$@

$(GENERATOR): $(call objects,tests/gen) $(COMMON)
$(SIMULATOR): $(call objects,tests/sim) $(BUILD)/obj/tests/gen/emit.o $(COMMON)
$(JOB_SIMULATOR): $(call objects,tests/job) $(BUILD)/obj/tests/gen/emit.o $(COMMON)
$(CONSENTING_READER): $(call objects,tests/pipe) $(COMMON)
$(GENERATOR) $(SIMULATOR) $(JOB_SIMULATOR) $(CONSENTING_READER):
	@mkdir -p $(@D)
	$(call quiet,LD)$(LINK) -o $@ $^ $(LIBRARIES)

$(BUILD)/tests/unit/%: $(BUILD)/obj/tests/unit/%.o $(COMMON)
	@mkdir -p $(@D)
	$(call quiet,LD)$(LINK) -o $@ $^ -lcmocka $(LIBRARIES)

# A unit test finds the rules at ../share/profpipe too.
$(BUILD)/tests/unit/cost $(BUILD)/tests/unit/peaks: | $(RECIPES) $(BUILD)/tests/share
$(BUILD)/tests/share:
	@mkdir -p $(@D) && ln -sfn ../share $@

# It is loaded ahead of the sanitizers, so it is built without them.
$(FAILING_MALLOC): tests/fault/malloc.c $(BUILD)/flags
	@mkdir -p $(@D)
	$(call quiet,CC)$(filter-out $(SANITIZERS),$(COMPILE)) -shared -fPIC -o $@ $< -ldl

demo: all
	$(BUILD)/bin/profpipe summary tests/data/synthetic-baseline.json.gz

require-%: | $(AFTER_DEPS)
	@$(PACKAGES) require $*

$(call objects,tests/unit): | require-check

check-build: all $(GENERATOR) $(SIMULATOR) $(JOB_SIMULATOR) $(CONSENTING_READER) $(FAILING_MALLOC) \
	$(UNIT_TESTS)

RUN_TESTS = BUILD='$(abspath $(BUILD))' \
	SANITIZED_LINK='$(if $(filter address$(comma)undefined,$(SANITIZE)),$(LINK))' \
	bash tests/run.sh $(TESTS)

check: check-build | require-check
	@SUITES='unit cli' $(RUN_TESTS)

browser: all $(GENERATOR) $(NODE_TOOLS)
	@SUITES=browser $(RUN_TESTS)

check-all: check-build $(NODE_TOOLS) | require-check
	@SUITES='browser unit cli' $(RUN_TESTS)

$(NODE_TOOLS): tests/browser/package-lock.json | require-browser
	cd tests/browser && npm ci --no-audit --no-fund

lint-scripts: $(NODE_TOOLS)
	@$(<D)/.bin/eslint --config tests/browser/eslint.config.js cmd tests/browser
	@$(<D)/.bin/tsc --project tests/browser

lint: tidy lint-scripts | require-lint
	@clang-format --dry-run --Werror $(C_FILES)
	@shellcheck -x $(SHELL_FILES)
	@mandoc -Tlint -Wwarning $(MANUALS)

# The analyzer's default depth would take longer than all of the tests.
TIDY_FLAGS = $(LANGUAGE) $(WARNINGS) $(CPPFLAGS) -Xclang -analyzer-config -Xclang max-nodes=5000

tidy: $(patsubst %.c,$(BUILD)/tidy/%.ok,$(filter %.c,$(C_FILES)))

$(BUILD)/tidy/%.ok: %.c $(filter %.h,$(C_FILES)) .clang-tidy | require-lint
	@mkdir -p $(@D)
	$(call quiet,TIDY)clang-tidy --quiet $< -- $(TIDY_FLAGS) >$@ 2>&1 || \
		{ cat $@; exit 1; }

format:
	@clang-format -i $(C_FILES)

bench: all $(GENERATOR) $(SIMULATOR) $(JOB_SIMULATOR) | require-bench
	@BUILD='$(abspath $(BUILD))' bash tests/bench/run.sh

samples: $(GENERATOR)
	@BUILD='$(abspath $(BUILD))' bash tests/data/make.sh

# What is installed, relative to the prefix. Bash loads completion from a file named for the command.
BUILT_DATA := $(RECIPES:$(BUILD)/%=%) $(COMPLETIONS)/profpipe
COMPLETION_LINKS := $(addprefix $(COMPLETIONS)/,$(filter-out profpipe,$(NAMES)))
manual_path = share/man/man$(subst .,,$(suffix $(1)))/$(notdir $(1))
INSTALLED := $(NAMES:%=bin/%) $(BUILT_DATA) $(COMPLETION_LINKS) \
	$(foreach page,$(MANUALS),$(call manual_path,$(page)))

# Through the environment, a path may hold spaces and quotes. Not every shell expands PREFIX=~/x.
expand_home = $(if $(filter ~ ~/%,$(firstword $(1))),$(HOME)$(1:~%=%),$(1))
install uninstall: export TO = $(call expand_home,$(DESTDIR))$(call expand_home,$(PREFIX))
loud = $(if $(V),,@)

install: all
	$(loud)install -D -m 755 -t "$$TO/bin" $(PROGRAMS)
	$(loud)for file in $(BUILT_DATA); do install -D -m 644 $(BUILD)/$$file "$$TO/$$file" || exit; done
	$(loud)for link in $(COMPLETION_LINKS); do ln -sf profpipe "$$TO/$$link" || exit; done
	$(loud)$(foreach page,$(MANUALS),install -D -m 644 $(page) "$$TO/$(call manual_path,$(page))" &&) :
	@printf 'installed in %s\n' "$$TO"

# Recipes that a user has added stay.
uninstall:
	$(loud)for file in $(INSTALLED); do rm -f "$$TO/$$file" || exit; done
	$(loud)[ ! -d "$$TO/share/profpipe" ] || find "$$TO/share/profpipe" -type d -empty -delete

VERSION = $(shell sed -n 's/.*define PROFPIPE_VERSION "\(.*\)"/\1/p' common/cli/options.h)
TARBALL = $(BUILD)/profpipe-$(VERSION).tar.gz

dist:
	@[ -e .git ] || { echo 'make dist packs a commit, so it needs a git checkout' >&2; exit 2; }
	@[ -z "$$(git status --porcelain)" ] || echo 'what is not committed is left out' >&2
	@mkdir -p $(BUILD)
	$(loud)git -c tar.umask=022 archive --prefix=profpipe-$(VERSION)/ -o $(TARBALL).part \
		--format=tar.gz HEAD && mv $(TARBALL).part $(TARBALL)
	@echo $(TARBALL)

deb: all | require-deb
	@rm -rf $(BUILD)/deb
	@$(MAKE) -s install DESTDIR=$(BUILD)/deb PREFIX=/usr >/dev/null
	$(loud)sh .ci/deb.sh $(BUILD)/deb $(VERSION) $(BUILD)

clean:
	rm -rf $(BUILD)

include tests/fuzz/fuzz.mk

-include $(wildcard $(BUILD)/obj/*/*/*.d $(BUILD)/obj/*/*/*/*.d)
