# PGO and coverage for a C or C++ program, with clang, profpipe and GNU make. Set the variables,
# then include this file. make.md in profpipe's documentation says more.
#
#     PROF_PROGRAM = app
#     PROF_SOURCES = main.c parse.c
#     PROF_TRAIN = $(PROF_RUN) typical.txt >/dev/null
#     include profpipe.mk
#
#     make pgo             build, train, merge, and build $(PROF_OPTIMISED) with the profile
#     make cs-pgo          then train again after inlining, and build $(PROF_CS_OPTIMISED)
#     make coverage        build, run $(PROF_TEST), merge, and print a report
#     make coverage-html   write the report as pages
#     make prof-clean

$(foreach name,PROF_PROGRAM PROF_SOURCES,$(if $($(name)),,$(error set $(name) before including profpipe.mk)))

$(if $(word 2,$(PROF_PROGRAM)),$(error PROF_PROGRAM is one name; put the others in PROF_TEST_PROGRAMS))

# Test programs are built here if they have sources, and otherwise by the project's own rules.
prof_tests := $(foreach name,$(PROF_TEST_PROGRAMS),$(if $(PROF_SOURCES_$(name)),$(name)))
prof_own_tests := $(filter-out $(prof_tests),$(PROF_TEST_PROGRAMS))
prof_test_sources := $(filter-out $(PROF_SOURCES),$(sort $(foreach name,$(prof_tests),$(PROF_SOURCES_$(name)))))

PROF_DIR ?= prof-build
PROF_DATA ?= $(PROF_DIR)/$(notdir $(PROF_PROGRAM)).profdata
PROF_OPTIMISED = $(PROF_DIR)/pgo/$(notdir $(PROF_PROGRAM))
PROF_CS_DATA ?= $(PROF_DIR)/$(notdir $(PROF_PROGRAM)).cs.profdata
PROF_CS_OPTIMISED = $(PROF_DIR)/cs-pgo/$(notdir $(PROF_PROGRAM))
PROF_TOTAL ?= 1000000000
PROF_TEST ?= $(PROF_TRAIN)$(foreach name,$(PROF_WORKLOADS),$(prof_newline)$(PROF_TRAIN_$(name)))$(foreach name,$(prof_tests),$(prof_newline)$(PROF_RUN_$(name)))
PROF_GENERATE ?= -fprofile-generate
PROF_USE ?= -fprofile-use=$(call prof_word,$(PROF_DATA))
# The second round's counts fit only if both of its builds inline alike, so they share PROF_USE.
PROF_CS_GENERATE ?= $(PROF_USE) -fcs-profile-generate
PROF_CS_USE ?= $(filter-out -fprofile-use=%,$(PROF_USE)) -fprofile-use=$(call prof_word,$(PROF_CS_DATA))
PROF_COVER ?= -fprofile-instr-generate -fcoverage-mapping

# The compiler

prof_goal := $(.DEFAULT_GOAL)
prof_cxx := $(if $(filter default,$(origin CXX)),$(CC) --driver-mode=g++,$(CXX))
prof_sources := $(PROF_SOURCES) $(prof_test_sources)

# Fixed now, since a variable that is specific to a target also holds for its prerequisites.
prof_compile_c := $(CC) $(CPPFLAGS) $(CFLAGS)
prof_compile_cxx := $(prof_cxx) $(CPPFLAGS) $(CXXFLAGS)
prof_link_c := $(CC) $(CFLAGS) $(LDFLAGS)
prof_link_cxx := $(prof_cxx) $(CXXFLAGS) $(LDFLAGS)
prof_libraries := $(LDLIBS)

# As in "22 1 0". Macros that the compiler lacks come back as they are.
prof_version_of = $(shell echo __clang_major__ __clang_minor__ __clang_patchlevel__ \
	__apple_build_version__ | $1 -E -P -x c - 2>/dev/null)
prof_version_c := $(if $(filter %.c,$(prof_sources)),$(call prof_version_of,$(CC)))
prof_version_cxx := $(if $(filter-out %.c,$(prof_sources)),$(call prof_version_of,$(prof_cxx)))
prof_version := $(prof_version_c) $(prof_version_cxx)

# The profiles decide for Apple, whose numbers are not LLVM's, and for a compiler so new that
# prof-encode does not know it.
prof_if_known = $(shell prof-encode --llvm $1 --help >/dev/null 2>&1 && echo $1)
ifeq ($(filter-out undefined environment,$(origin PROF_LLVM)),)
PROF_LLVM := $(if $(filter __apple_build_version__,$(prof_version)),$(call prof_if_known,$(firstword $(prof_version))),$(PROF_LLVM))
endif

# The llvm-cov beside the compiler, since the one on PATH may be too old for it.
LLVM_COV ?= $(prof_llvm_cov)
prof_llvm_cov = $(call prof_word,$(shell cd "$$($(CC) -print-resource-dir)/../../../bin" 2>/dev/null && \
	test -x llvm-cov && echo "$$PWD/llvm-cov" || echo llvm-cov))

# Paths in commands

prof_quote = '$(subst ','\'',$1)'
prof_special := ' " ` \ $$ & ; | < > ( ) { } [ ] * ? ! \#
prof_is_special = $(word 2,x$1x)$(strip $(foreach sign,$(prof_special),$(findstring $(sign),$1)))
prof_word = $(if $(call prof_is_special,$1),$(call prof_quote,$1),$1)
prof_words = $(foreach path,$1,$(call prof_word,$(path)))
prof_target = $(call prof_word,$@)
prof_directory = $(call prof_word,$(@D))
prof_top = $(call prof_word,$(PROF_DIR))

define prof_newline


endef

# Runs get full paths, since they may change directory. The profile runtime expands each % in a
# path, and a newline ends a command, so such a directory goes by the name that Linux has for
# make's own, and elsewhere by a dot.
ifeq ($(findstring %,$(CURDIR))$(findstring $(prof_newline),$(CURDIR)),)
prof_full_path = $(abspath $1)
else
prof_here := $(firstword $(wildcard /proc/$(shell echo $$PPID)/cwd) .)
prof_full_path = $(if $(filter /%,$1),,$(prof_here)/)$1
endif

# Settings

# $(call prof_setting,FILE,VARIABLE): a file that is new whenever the variable's value is.
define prof_setting
$1: $$(shell printf '%s\n' $$(call prof_quote,$$(strip $$($2))) | \
		cmp -s - $$(call prof_word,$1) || echo prof-force)
	@mkdir -p $$(prof_directory)
	@printf '%s\n' $$(call prof_quote,$$(strip $$($2))) >$$(prof_target)
endef

# Building

prof_object = $(PROF_DIR)/$1/objects/$(subst ../,__/,$2).o
prof_objects = $(foreach source,$2,$(call prof_object,$1,$(source)))
prof_program = $(PROF_DIR)/$1/$(notdir $(PROF_PROGRAM))
prof_test_program = $(PROF_DIR)/coverage/tests/$(subst ../,__/,$1)
prof_language = $(if $(filter-out %.c,$1),cxx,c)
prof_variable_c = CC
prof_variable_cxx = $(if $(filter default,$(origin CXX)),CC,CXX)
prof_need_clang = $(if $(filter-out __%,$(prof_version_$1)),,$(error \
	$(prof_variable_$1)=$($(prof_variable_$1)) $(if $(prof_version_$1),is not clang,cannot be run)))

# $(call prof_compile,BUILD,VARIABLE-WITH-FLAGS,SOURCE)
define prof_compile
$(call prof_object,$1,$3): $3 $(PROF_DIR)/$1/build.setting
	$$(call prof_need_clang,$(call prof_language,$3))@mkdir -p $$(prof_directory)
	$$(prof_compile_$(call prof_language,$3)) $$($2) -MD -MP -c -o $$(prof_target) $$(call prof_word,$$<)
endef

# $(call prof_link,BUILD,VARIABLE-WITH-FLAGS,PROGRAM,VARIABLE-WITH-SOURCES[,VARIABLE-WITH-LIBRARIES])
define prof_link
$3: $(call prof_objects,$1,$($4)) $(PROF_LINK_DEPS)
	@mkdir -p $$(prof_directory)
	$$(prof_link_$(call prof_language,$($4))) $$($2) -o $$(prof_target) $$(call prof_words,$$(call prof_objects,$1,$$($4))) $(if $5,$$($5) )$$(prof_libraries)
endef

# $(call prof_build,BUILD,VARIABLE-WITH-FLAGS,VARIABLE-WITH-ALL-SOURCES)
define prof_build
prof_$1_build := $$(prof_version) $$(prof_compile_c) $$(prof_compile_cxx) \
	$$(prof_link_$(call prof_language,$($3))) $$(prof_libraries) $$($2) $$(PROF_SOURCES)
$(call prof_setting,$(PROF_DIR)/$1/build.setting,prof_$1_build)
$$(foreach source,$$($3),$$(eval $$(call prof_compile,$1,$2,$$(source))))
$(call prof_link,$1,$2,$(call prof_program,$1),PROF_SOURCES)
-include $(patsubst %.o,%.d,$(call prof_objects,$1,$($3)))
endef

# $(call prof_test,NAME)
define prof_test
prof_test_$1_link := $$(PROF_SOURCES_$1) $$(PROF_LDLIBS_$1)
$(call prof_setting,$(call prof_test_program,$1).setting,prof_test_$1_link)
$(call prof_link,coverage,PROF_COVER,$(call prof_test_program,$1),PROF_SOURCES_$1,PROF_LDLIBS_$1)
$(call prof_test_program,$1): $(call prof_test_program,$1).setting
$(PROF_DIR)/coverage/ran: PROF_RUN_$1 = $$(call prof_word,$$(call prof_full_path,$$(call prof_test_program,$1)))
endef

# Running and merging

# $(call prof_runs,BUILD,DIRECTORY,VARIABLE-WITH-COMMANDS[,VARIABLE-WITH-MORE-PREREQUISITES])
# Only a run that succeeds leaves "ran".
define prof_runs
prof_$2_run := $$(value $3) $$($3) $$($4)
$(call prof_setting,$(PROF_DIR)/$2/run.setting,prof_$2_run)
$(PROF_DIR)/$2/ran: PROF_RUN = $$(call prof_word,$$(call prof_full_path,$$(call prof_program,$1)))
$(PROF_DIR)/$2/ran: export LLVM_PROFILE_FILE = $$(call prof_full_path,$$(PROF_DIR)/$2/runs)/%p-%m.profraw
$(PROF_DIR)/$2/ran: $(call prof_program,$1) $($4) $(PROF_DIR)/$2/run.setting $(PROF_RUN_DEPS)
	$$(if $$($3),,$$(error set $3 to the commands that run $$$$(PROF_RUN)))@rm -rf $$(prof_target) $$(prof_directory)/runs
	@mkdir $$(prof_directory)/runs
	$$($3)
	@find $$(prof_directory)/runs -type f -size +0 | grep -q . || { echo '$3 wrote no profile' >&2; exit 1; }
	@touch $$(prof_target)
endef

# $(call prof_train,BUILD)
prof_train = $(eval $(call prof_runs,$1,$1,PROF_TRAIN))$(foreach name,$(PROF_WORKLOADS),$(eval \
	$(call prof_runs,$1,$1/workloads/$(name),PROF_TRAIN_$(name),PROF_RUN_DEPS_$(name))))

# $(call FUNCTION,BUILD[,OTHER-INPUTS]). With nothing else to merge, PROF_TRAIN is asked for.
prof_plain = $(if $(value PROF_TRAIN)$(if $2$(PROF_WORKLOADS),,needed),$(PROF_DIR)/$1)
prof_ran = $(addsuffix /ran,$(prof_plain) $(addprefix $(PROF_DIR)/$1/workloads/,$(PROF_WORKLOADS)))
prof_operands = $(strip $(foreach name,$(PROF_WORKLOADS),-w $(call prof_word,$(or \
	$(strip $(PROF_SHARE_$(name))),1)),$(call prof_word,$(PROF_DIR)/$1/workloads/$(name)/runs)) \
	$(call prof_words,$(addsuffix /runs,$(prof_plain))) $2)

prof_encode = prof-encode $(if $(PROF_LLVM),--llvm $(PROF_LLVM) )$(PROF_ENCODE_FLAGS)
prof_add = $(if $(PROF_WORKLOADS),prof-scale --each --total $(PROF_TOTAL),prof-merge)
prof_inputs = $(call prof_operands,instrumented,$(PROF_INPUTS))
prof_cs_inputs = $(call prof_operands,cs-instrumented,)
prof_merge := $(prof_encode) $(if $(PROF_WORKLOADS),$(prof_add)) $(prof_inputs) $(PROF_FILTER)

# $(call prof_write,BUILD,INPUTS[,PROFILE-TO-ADD-UNCHANGED])
# -o replaces a file all at once or not at all, so after a failure the profile is still out of
# date. The steps get files and not pipes, since sh heeds only the last status of a pipeline.
ifeq ($(PROF_FILTER)$(strip $(PROF_WORKLOADS)),)
prof_write = $(prof_encode) -o $(prof_target) $2$(if $3, $3)
else
define prof_write
$(prof_add) -o $(prof_top)/$1/merged.lines $2
$(if $(PROF_FILTER),($(PROF_FILTER)) <$(prof_top)/$1/merged.lines >$(prof_top)/$1/filtered.lines)
$(prof_encode) -o $(prof_target) $(prof_top)/$1/$(if $(PROF_FILTER),filtered,merged).lines$(if $3, $3)
endef
endif

# Directories are read to any depth, and may hold names that make cannot.
prof_inputs_changed := $(if $(PROF_INPUTS),$(shell \
	find $(PROF_INPUTS) -newer $(call prof_word,$(PROF_DATA)) 2>/dev/null | sed 's/.*/prof-force/; q'))

prof_test_programs = $(foreach name,$(prof_tests),$(call prof_test_program,$(name))) $(prof_own_tests)

$(eval $(call prof_build,instrumented,PROF_GENERATE,PROF_SOURCES))
$(eval $(call prof_build,pgo,PROF_USE,PROF_SOURCES))
$(eval $(call prof_build,cs-instrumented,PROF_CS_GENERATE,PROF_SOURCES))
$(eval $(call prof_build,cs-pgo,PROF_CS_USE,PROF_SOURCES))
$(eval $(call prof_build,coverage,PROF_COVER,prof_sources))
$(foreach name,$(prof_tests),$(eval $(call prof_test,$(name))))
$(call prof_train,instrumented)
$(call prof_train,cs-instrumented)
$(eval $(call prof_runs,coverage,coverage,PROF_TEST,prof_test_programs))
$(eval $(call prof_setting,$(PROF_DIR)/pgo/merge.setting,prof_merge))

$(foreach build,pgo cs-instrumented,$(call prof_objects,$(build),$(PROF_SOURCES))): $(PROF_DATA)
$(call prof_objects,cs-pgo,$(PROF_SOURCES)): $(PROF_CS_DATA)

$(PROF_DATA): $(call prof_ran,instrumented,$(PROF_INPUTS)) $(PROF_INPUTS) $(prof_inputs_changed) \
		$(PROF_MERGE_DEPS) $(PROF_DIR)/pgo/merge.setting
	@mkdir -p $(prof_directory)
	$(call prof_write,pgo,$(prof_inputs))

$(PROF_CS_DATA): $(PROF_DATA) $(call prof_ran,cs-instrumented,)
	@mkdir -p $(prof_directory)
	$(call prof_write,cs-instrumented,$(prof_cs_inputs),$(call prof_word,$(PROF_DATA)))

$(PROF_DIR)/coverage/ran: $(foreach name,$(PROF_WORKLOADS),$(PROF_RUN_DEPS_$(name)))

$(PROF_DIR)/coverage/runs.profdata: $(PROF_DIR)/coverage/ran
	$(prof_encode) -o $(prof_target) $(prof_directory)/runs

# Goals

prof_covered = -instr-profile=$(call prof_words,$< $(call prof_program,coverage)) \
	$(addprefix -object=,$(call prof_words,$(prof_test_programs)))

# Asked when the goal is made, so that a setting after the include counts too.
prof_wants_llvm_cov = $(filter-out undefined,$(origin PROF_COV_FLAGS))$(subst $$(prof_llvm_cov),,$(value LLVM_COV))
prof_llvm_report = $(if $(PROF_REPORT_FLAGS),$(error PROF_REPORT_FLAGS is for prof-cover, but LLVM_COV or \
	PROF_COV_FLAGS asks for llvm-cov))$(LLVM_COV) report $(PROF_COV_FLAGS) $(prof_covered)
prof_report = prof-cover --format report $(PROF_REPORT_FLAGS) \
	$(foreach path,$(call prof_program,coverage) $(prof_test_programs),-b $(call prof_word,$(path))) $(call prof_word,$<)

pgo: $(PROF_OPTIMISED)

cs-pgo: $(PROF_CS_OPTIMISED)

coverage: $(PROF_DIR)/coverage/runs.profdata
	$(if $(prof_wants_llvm_cov),$(prof_llvm_report),$(prof_report))

coverage-html: $(PROF_DIR)/coverage/runs.profdata
	@rm -rf $(prof_top)/coverage/html
	$(LLVM_COV) show $(PROF_COV_FLAGS) -format=html -output-dir=$(prof_top)/coverage/html $(prof_covered)

# A profile that was given a place of its own may be under version control, and stays.
prof-clean:
	rm -rf $(call prof_words,$(addprefix $(PROF_DIR)/,instrumented pgo cs-instrumented cs-pgo coverage \
		$(addprefix $(notdir $(PROF_PROGRAM)),.profdata .cs.profdata)))
	@rmdir $(prof_top) 2>/dev/null || :

.PHONY: pgo cs-pgo coverage coverage-html prof-clean prof-force
.DEFAULT_GOAL := $(prof_goal)
