# A merge in two levels, for GNU make: one sum for each entry of RUNS, then the total.
# After a change, only the sums that it touches are made again. Names must have no blanks.
#
#     make -j 8 -f THIS-FILE RUNS=runs OUT=app.profdata

RUNS = runs
SUMS = sums
OUT = total.profdata

parts := $(patsubst $(RUNS)/%,$(SUMS)/%.lines,$(wildcard $(RUNS)/*))
$(if $(parts),,$(error there is nothing in $(RUNS)))

# Directories are prerequisites too, so that a removed file is noticed.
$(OUT): $(parts) $(RUNS)
	prof-encode -o $@ $(parts)

.SECONDEXPANSION:
$(parts): $(SUMS)/%.lines: $$(shell find $(RUNS)/$$*)
	@mkdir -p $(SUMS)
	prof-merge -j 1 -o $@ $(RUNS)/$*
