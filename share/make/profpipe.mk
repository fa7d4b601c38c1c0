# PGO and coverage for one C or C++ program, with clang, profpipe and GNU make. Set the variables,
# then include this file. make.md in profpipe's documentation says more.
#
#     PROF_PROGRAM = app
#     PROF_SOURCES = main.c parse.c
#     PROF_TRAIN = $(PROF_RUN) typical.txt >/dev/null
#     include profpipe.mk
#
#     make pgo             build, train, merge, and build $(PROF_OPTIMISED) with the profile
#     make coverage        build, run $(PROF_TEST), merge, and print a report
#     make coverage-html   write the report as pages
#     make prof-clean

$(foreach name,PROF_PROGRAM PROF_SOURCES,$(if $($(name)),,$(error set $(name) before including profpipe.mk)))

PROF_DIR ?= prof-build
PROF_DATA ?= $(PROF_DIR)/$(notdir $(PROF_PROGRAM)).profdata
PROF_OPTIMISED = $(PROF_DIR)/pgo/$(notdir $(PROF_PROGRAM))
PROF_TEST ?= $(PROF_TRAIN)
PROF_GENERATE ?= -fprofile-generate
PROF_USE ?= -fprofile-use=$(PROF_DATA)
PROF_COVER ?= -fprofile-instr-generate -fcoverage-mapping

# The compiler

prof_goal := $(.DEFAULT_GOAL)
prof_cxx := $(if $(filter default,$(origin CXX)),$(CC) --driver-mode=g++,$(CXX))
prof_cxx_sources := $(filter-out %.c,$(PROF_SOURCES))

# Fixed now, since a variable that is specific to a target also holds for its prerequisites.
prof_compile_c := $(CC) $(CPPFLAGS) $(CFLAGS)
prof_compile_cxx := $(prof_cxx) $(CPPFLAGS) $(CXXFLAGS)
prof_link := $(if $(prof_cxx_sources),$(prof_cxx) $(CXXFLAGS),$(CC) $(CFLAGS)) $(LDFLAGS)
prof_libraries := $(LDLIBS)

# As in "22 1 0". Macros that the compiler lacks come back as they are.
prof_version_of = $(shell echo __clang_major__ __clang_minor__ __clang_patchlevel__ \
	__apple_build_version__ | $1 -E -P -x c - 2>/dev/null)
prof_version_c := $(if $(filter %.c,$(PROF_SOURCES)),$(call prof_version_of,$(CC)))
prof_version_cxx := $(if $(prof_cxx_sources),$(call prof_version_of,$(prof_cxx)))
prof_version := $(prof_version_c) $(prof_version_cxx)

# Apple's numbers are not LLVM's, so there prof-encode decides.
ifeq ($(filter-out undefined environment,$(origin PROF_LLVM)),)
PROF_LLVM := $(if $(filter __apple_build_version__,$(prof_version)),$(firstword $(prof_version)),$(PROF_LLVM))
endif

# The llvm-cov beside the compiler, since the one on PATH may be too old for it.
LLVM_COV ?= $(firstword $(wildcard $(abspath $(shell $(CC) -print-resource-dir)/../../../bin/llvm-cov)) llvm-cov)

# Settings

prof_quote = '$(subst ','\'',$(strip $1))'
prof_word = $(if $(word 2,$1),$(call prof_quote,$1),$1)

# $(call prof_setting,FILE,VARIABLE): a file that is new whenever the variable's value is.
define prof_setting
$1: $$(shell printf '%s\n' $$(call prof_quote,$$($2)) | cmp -s - $1 || echo prof-force)
	@mkdir -p $$(@D)
	@printf '%s\n' $$(call prof_quote,$$($2)) >$$@
endef

# Building

prof_object = $(PROF_DIR)/$1/objects/$(subst ../,__/,$2).o
prof_objects = $(foreach source,$(PROF_SOURCES),$(call prof_object,$1,$(source)))
prof_program = $(PROF_DIR)/$1/$(notdir $(PROF_PROGRAM))
prof_language = $(if $(filter %.c,$1),c,cxx)
prof_variable_c = CC
prof_variable_cxx = $(if $(filter default,$(origin CXX)),CC,CXX)
prof_need_clang = $(if $(filter-out __%,$(prof_version_$1)),,$(error \
	$(prof_variable_$1)=$($(prof_variable_$1)) $(if $(prof_version_$1),is not clang,cannot be run)))

# $(call prof_compile,BUILD,VARIABLE-WITH-FLAGS,SOURCE)
define prof_compile
$(call prof_object,$1,$3): $3 $(PROF_DIR)/$1/build.setting
	$$(call prof_need_clang,$(call prof_language,$3))@mkdir -p $$(@D)
	$$(prof_compile_$(call prof_language,$3)) $$($2) -MD -MP -c -o $$@ $$<
endef

# $(call prof_build,BUILD,VARIABLE-WITH-FLAGS)
define prof_build
prof_$1_build := $$(prof_version) $$(prof_compile_c) $$(prof_compile_cxx) $$(prof_link) \
	$$(prof_libraries) $$($2) $$(PROF_SOURCES)
$(call prof_setting,$(PROF_DIR)/$1/build.setting,prof_$1_build)
$$(foreach source,$$(PROF_SOURCES),$$(eval $$(call prof_compile,$1,$2,$$(source))))
$(call prof_program,$1): $(call prof_objects,$1) $(PROF_LINK_DEPS)
	$$(prof_link) $$($2) -o $$@ $(call prof_objects,$1) $$(prof_libraries)
-include $(patsubst %.o,%.d,$(call prof_objects,$1))
endef

# Running and merging

# $(call prof_runs,BUILD,VARIABLE-WITH-COMMANDS): only a run that succeeds leaves "ran".
define prof_runs
prof_$1_run := $$(value $2) $$($2)
$(call prof_setting,$(PROF_DIR)/$1/run.setting,prof_$1_run)
$(PROF_DIR)/$1/ran: PROF_RUN = $$(call prof_word,$$(abspath $(call prof_program,$1)))
$(PROF_DIR)/$1/ran: export LLVM_PROFILE_FILE = $$(abspath $(PROF_DIR)/$1/runs)/%p-%m.profraw
$(PROF_DIR)/$1/ran: $(call prof_program,$1) $(PROF_DIR)/$1/run.setting $(PROF_RUN_DEPS)
	$$(if $$($2),,$$(error set $2 to the commands that run $$$$(PROF_RUN)))@rm -rf $$@ $$(@D)/runs
	@mkdir $$(@D)/runs
	$$($2)
	@find $$(@D)/runs -type f -size +0 | grep -q . || { echo '$2 wrote no profile' >&2; exit 1; }
	@touch $$@
endef

prof_encode = prof-encode $(if $(PROF_LLVM),--llvm $(PROF_LLVM) )$(PROF_ENCODE_FLAGS)
prof_trains := $(if $(value PROF_TRAIN)$(if $(PROF_INPUTS),,needed),$(PROF_DIR)/instrumented)
prof_inputs = $(strip $(addsuffix /runs,$(prof_trains)) $(PROF_INPUTS))
prof_merge := $(prof_encode) $(prof_inputs) $(PROF_FILTER)

# Directories are read to any depth, and may hold names that make cannot.
prof_inputs_changed := $(if $(PROF_INPUTS),$(shell \
	find $(PROF_INPUTS) -newer $(PROF_DATA) 2>/dev/null | sed 's/.*/prof-force/; q'))

$(eval $(call prof_build,instrumented,PROF_GENERATE))
$(eval $(call prof_build,pgo,PROF_USE))
$(eval $(call prof_build,coverage,PROF_COVER))
$(eval $(call prof_runs,instrumented,PROF_TRAIN))
$(eval $(call prof_runs,coverage,PROF_TEST))
$(eval $(call prof_setting,$(PROF_DIR)/pgo/merge.setting,prof_merge))

$(call prof_objects,pgo): $(PROF_DATA)

# -o replaces a file all at once or not at all, so after a failure the profile is still out of
# date. The filter gets files and not pipes, since sh heeds only the last status of a pipeline.
$(PROF_DATA): $(addsuffix /ran,$(prof_trains)) $(PROF_INPUTS) $(prof_inputs_changed) \
		$(PROF_MERGE_DEPS) $(PROF_DIR)/pgo/merge.setting
	@mkdir -p $(@D)
ifeq ($(PROF_FILTER),)
	$(prof_encode) -o $@ $(prof_inputs)
else
	prof-merge -o $(PROF_DIR)/pgo/merged.lines $(prof_inputs)
	($(PROF_FILTER)) <$(PROF_DIR)/pgo/merged.lines >$(PROF_DIR)/pgo/filtered.lines
	$(prof_encode) -o $@ $(PROF_DIR)/pgo/filtered.lines
endif

$(PROF_DIR)/coverage/runs.profdata: $(PROF_DIR)/coverage/ran
	$(prof_encode) -o $@ $(@D)/runs

# Goals

pgo: $(PROF_OPTIMISED)

coverage: $(PROF_DIR)/coverage/runs.profdata
	$(LLVM_COV) report $(PROF_COV_FLAGS) -instr-profile=$< $(call prof_program,coverage)

coverage-html: $(PROF_DIR)/coverage/runs.profdata
	@rm -rf $(PROF_DIR)/coverage/html
	$(LLVM_COV) show $(PROF_COV_FLAGS) -instr-profile=$< -format=html \
		-output-dir=$(PROF_DIR)/coverage/html $(call prof_program,coverage)

# A profile that was given a place of its own may be under version control, and stays.
prof-clean:
	rm -rf $(addprefix $(PROF_DIR)/,instrumented pgo coverage $(notdir $(PROF_PROGRAM)).profdata)
	@rmdir $(PROF_DIR) 2>/dev/null || :

.PHONY: pgo coverage coverage-html prof-clean prof-force
.DEFAULT_GOAL := $(prof_goal)
