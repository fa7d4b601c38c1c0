# For GNU make and bmake. They share no pattern rules and no wildcards, so "rules" writes a rule
# for each source file and a second make builds from them. "make Q=" shows the commands in full.

srcdir = .
Q = @
SUBMAKE = GNUMAKEFLAGS=--no-print-directory
LIBRARY = .build/libprof.a
COMPILE = $(CC) $(REQUIRED) $(DEPFLAGS) $(CPPFLAGS) $(CFLAGS) -c -o $@
LINK = $(CC) -pthread $(CFLAGS) $(LDFLAGS) -o $@

# Where "install" puts things, below $(DESTDIR). configure sets the prefix.
PREFIX = $(prefix)
bindir = $(PREFIX)/bin
datadir = $(PREFIX)/share
mandir = $(datadir)/man
docdir = $(datadir)/doc/profpipe
bashdir = $(datadir)/bash-completion/completions
zshdir = $(datadir)/zsh/site-functions
owndir = $(datadir)/profpipe

# Calls "each MODE DIRECTORY FILE..." for all that is installed.
EACH_INSTALLED = set -e; \
	each 755 "$(bindir)" $(PROGRAMS); \
	cd $(srcdir)/share; \
	for n in 1 5 7; do each 644 "$(mandir)/man$$n" man/man$$n/*.$$n; done; \
	each 644 "$(docdir)" ../LICENSE ../README.md doc/*.md; \
	each 644 "$(bashdir)" completions/profpipe.bash; \
	each 644 "$(zshdir)" completions/_profpipe; \
	each 755 "$(owndir)/git" git/prof-git; \
	each 644 "$(owndir)/make" make/profpipe.mk; \
	each 644 "$(owndir)/examples/cookbook" examples/cookbook/*.prof* examples/cookbook/basic.* \
		examples/cookbook/calc.afdo; \
	each 755 "$(owndir)/examples/cookbook" examples/cookbook/check; \
	each 644 "$(owndir)/examples/demo" examples/demo/*.elf examples/demo/*.profraw; \
	each 755 "$(owndir)/examples/demo" examples/demo/run; \
	for d in cookbook/runs cookbook/tests demo/runs; do \
		each 644 "$(owndir)/examples/$$d" examples/$$d/*.profraw; \
	done; \
	each 644 "$(owndir)/examples/pgo" examples/pgo/Makefile examples/pgo/*.[ch]; \
	each 644 "$(owndir)/examples/spark" examples/spark/*.py; \
	each 644 "$(owndir)/examples/tree-merge" examples/tree-merge/Makefile

DIST = profpipe-$$(sed -n 's/.*define PROFPIPE_VERSION "\(.*\)"/\1/p' $(srcdir)/lib/driver/cli.h)
SHIPPED = .ci .clang-format .clang-tidy .gitignore LICENSE Makefile README.md configure bin lib share t

all: rules
	@$(SUBMAKE) $(MAKE) programs

tests: all
	@$(SUBMAKE) $(MAKE) test-programs

check: tests
	@PROF_BUILD=. $(srcdir)/t/run

check-ports:
	@$(srcdir)/t/scripts/ports $(PORTS)

check-releases: all
	@PROF_BUILD=. $(srcdir)/t/scripts/all-releases $(RELEASES)

check-spark: all
	@PATH="$$(pwd)/bin:$$PATH" $(srcdir)/share/examples/spark/check

check-drop-in: all
	@PATH="$$(pwd)/bin:$$PATH" $(srcdir)/t/scripts/drop-in
	@PATH="$$(pwd)/bin:$$PATH" $(srcdir)/t/scripts/drop-in-coverage

demo: all
	@PATH="$$(pwd)/bin:$$PATH" $(srcdir)/share/examples/demo/run .build/demo

bench: all
	@PATH="$$(pwd)/bin:$$PATH" $(srcdir)/t/bench/run $(BENCH)

fuzz:
	@$(srcdir)/t/fuzz/run $(FUZZ)

coverage:
	@$(srcdir)/t/scripts/coverage

lint: rules
	@$(srcdir)/.ci/lint

install: all
	@$(SUBMAKE) $(MAKE) install-files

install-strip: all
	@$(SUBMAKE) $(MAKE) install-files STRIPPING=-s

uninstall: rules
	@$(SUBMAKE) $(MAKE) uninstall-files

dist:
	@set -e; name=$(DIST); copy=.build/$$name; \
	rm -rf $$copy; mkdir -p $$copy; \
	(cd $(srcdir) && tar -cf - $(SHIPPED)) >$$copy.tar; \
	(cd $$copy && tar -xf ../$$name.tar); \
	find $$copy/bin $$copy/t/unit -type f ! -name '*.[ch]' ! -name '*.bats' -exec rm {} +; \
	find $$copy/share $$copy/t \( -name __pycache__ -o -name prof-build -o -name tally \) \
		-prune -exec rm -r {} +; \
	(cd .build && tar -cf $$name.tar $$name); \
	gzip -9nf $$copy.tar; rm -r $$copy; mv $$copy.tar.gz .; echo $$name.tar.gz

distcheck: dist
	@$(srcdir)/t/scripts/distcheck $(DIST).tar.gz $(BATS)

clean:
	rm -rf $(PROGRAMS) $(TESTS) $(LIBRARY) .build/*.o .build/*.d .build/demo

distclean: clean
	rm -rf .build profpipe-*.tar.gz
	@[ $(srcdir) = . ] || { rm -f Makefile; rmdir bin t/unit t 2>/dev/null || :; }

rules:
	@[ -f .build/config.mk ] || $(srcdir)/configure
	@[ -z "$$(find $(srcdir)/configure $(srcdir)/Makefile -newer .build/config.mk)" ] || \
		sh -c "$$(cat .build/reconfigure)"
	@mkdir -p bin t/unit
	@(cd $(srcdir) && for c in lib/*/*.c lib/*/*/*.c bin/*.c t/unit/*.c; do \
		[ -f "$$c" ] || continue; \
		name=$${c%.c}; \
		flat=$$name; \
		while [ "$$flat" != "$${flat%/*}" ]; do flat=$${flat%%/*}-$${flat#*/}; done; \
		flat=.build/$$flat; \
		echo "$$flat.o: $(srcdir)/$$c .build/config.mk \$$(HEADERS)"; \
		echo "	@echo compile $$c"; \
		echo "	\$$(Q)\$$(COMPILE) $(srcdir)/$$c"; \
		echo "-include $$flat.d"; \
		case $$c in \
		lib/*) echo "OBJECTS += $$flat.o"; continue ;; \
		bin/*) echo "PROGRAMS += $$name" ;; \
		t/*) echo "TESTS += $$name" ;; \
		esac; \
		echo "$$name: $$flat.o \$$(LIBRARY)"; \
		echo "	\$$(Q)\$$(LINK) $$flat.o \$$(LIBRARY)"; \
	done) >.build/rules.$$$$ && \
	if cmp -s .build/rules.$$$$ .build/rules.mk; then rm .build/rules.$$$$; \
	else mv .build/rules.$$$$ .build/rules.mk; fi

# Emptied so that "clean" never removes what the environment happens to name.
OBJECTS =
PROGRAMS =
TESTS =
-include .build/config.mk
-include .build/rules.mk

programs: $(LIBRARY) $(PROGRAMS)
	@:

test-programs: $(TESTS)
	@:

# The guides' links get their new targets, and those into t/, which is not installed, become text.
# bash loads a completion by the name of its command.
install-files:
	@umask 022; each() { \
		mode=$$1 to="$(DESTDIR)$$2"; shift 2; \
		[ "$$to" != "$(DESTDIR)$(bindir)" ] || set -- $(STRIPPING) "$$@"; \
		mkdir -p "$$to"; install -m $$mode "$$@" "$$to"; \
	}; $(EACH_INSTALLED); \
	for guide in ../README.md doc/*.md; do \
		sed -e 's|](share/doc/|](|g; s|](share/|](../|g' \
			-e 's|\[\([^]]*\)](\.\./\.\./t/[^)]*)|\1 in the source tree|g' \
			-e 's|](\.\./man|](../../man|g; s|](\.\./examples|](../../profpipe/examples|g' \
			$$guide >"$(DESTDIR)$(docdir)/$$(basename $$guide)"; \
	done; \
	for tool in $(PROGRAMS); do ln -sf profpipe.bash "$(DESTDIR)$(bashdir)/$$(basename $$tool)"; done
	@echo "installed in $(DESTDIR)$(PREFIX)"

uninstall-files:
	@each() { \
		from="$(DESTDIR)$$2"; shift 2; \
		for file; do rm -f "$$from/$$(basename $$file)"; done; \
	}; each - "$(bashdir)" $(PROGRAMS); $(EACH_INSTALLED)
	@find "$(DESTDIR)$(owndir)" "$(DESTDIR)$(docdir)" -depth -type d -exec rmdir {} \; 2>/dev/null || :

# Made anew when the list of sources changes, so that a removed file leaves no member behind.
$(LIBRARY): $(OBJECTS) .build/rules.mk
	$(Q)rm -f $@ && $(AR) rcs $@ $(OBJECTS)

.PHONY: all tests check check-drop-in check-ports check-releases check-spark demo bench fuzz coverage
.PHONY: lint install install-strip uninstall dist distcheck clean distclean
.PHONY: rules programs test-programs install-files uninstall-files
.SUFFIXES:
