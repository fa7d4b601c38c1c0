# For GNU make and bmake. They share no pattern rules and no wildcards, so "rules" writes a rule
# for each source file and a second make builds from them. "make Q=" shows the commands in full.

srcdir = .
Q = @
SUBMAKE = GNUMAKEFLAGS=--no-print-directory
LIBRARY = .build/libprof.a
COMPILE = $(CC) $(REQUIRED) $(DEPFLAGS) $(CPPFLAGS) $(CFLAGS) -c -o $@
LINK = $(CC) -pthread $(CFLAGS) $(LDFLAGS) -o $@

all: rules
	@$(SUBMAKE) $(MAKE) programs

tests: all
	@$(SUBMAKE) $(MAKE) test-programs

check: tests
	@PROF_BUILD=. $(srcdir)/t/run

check-spark: all
	@PATH="$$(pwd)/bin:$$PATH" $(srcdir)/share/examples/spark/check

check-drop-in: all
	@PATH="$$(pwd)/bin:$$PATH" $(srcdir)/t/drop-in

demo: all
	@PATH="$$(pwd)/bin:$$PATH" $(srcdir)/share/examples/demo/run .build/demo

bench: all
	@PATH="$$(pwd)/bin:$$PATH" $(srcdir)/t/bench/run $(BENCH)

fuzz:
	@$(srcdir)/t/fuzz/run $(FUZZ)

lint: rules
	@$(srcdir)/.ci/lint

clean:
	rm -rf $(PROGRAMS) $(TESTS) $(LIBRARY) .build/*.o .build/*.d .build/demo

distclean: clean
	rm -rf .build
	@[ $(srcdir) = . ] || { rm -f Makefile; rmdir bin t/unit t 2>/dev/null || :; }

rules:
	@[ -f .build/config.mk ] || $(srcdir)/configure
	@[ -z "$$(find $(srcdir)/configure $(srcdir)/Makefile -newer .build/config.mk)" ] || \
		sh -c "$$(cat .build/reconfigure)"
	@mkdir -p bin t/unit
	@(cd $(srcdir) && for c in lib/*/*.c bin/*.c t/unit/*.c; do \
		[ -f "$$c" ] || continue; \
		name=$${c%.c}; \
		flat=.build/$$(echo "$$name" | tr / -); \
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
		echo "	\$$(Q)\$$(LINK) $$flat.o \$$(LIBRARY) -lm"; \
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

# Made anew when the list of sources changes, so that a removed file leaves no member behind.
$(LIBRARY): $(OBJECTS) .build/rules.mk
	$(Q)rm -f $@ && $(AR) rcs $@ $(OBJECTS)

.PHONY: all tests check check-drop-in check-spark demo bench fuzz lint clean distclean
.PHONY: rules programs test-programs
.SUFFIXES:
