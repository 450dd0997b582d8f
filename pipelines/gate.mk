# A regression gate over two folders of profiles, for GNU make. Use it as it is, or copy it.
#
#     make -j8 -f gate.mk BASELINE=main CANDIDATE=branch
#
# Each profile is compared with its namesake, and again only when either one or a setting changes.
# A regression leaves a report, RESULTS/NAME.txt. See profpipe-fleet(7).

BASELINE = baseline
CANDIDATE = candidate
PROFILES = *
RESULTS = gate
# Options of trace-diff(1).
LIMITS = --fail-over 5%

# From both folders, so that a profile which one of them lacks is an error.
NAMES := $(sort $(notdir $(wildcard $(BASELINE)/$(PROFILES) $(CANDIDATE)/$(PROFILES))))
COMPARISONS := $(NAMES:%=$(RESULTS)/%.ndjson)
VERDICTS := $(RESULTS)/verdicts
SETTINGS := $(realpath $(BASELINE) $(CANDIDATE)) $(LIMITS)

$(if $(NAMES),,$(error there is no profile in $(BASELINE) or $(CANDIDATE)))

MAKEFLAGS += --no-builtin-rules
.PHONY: all FORCE
.DELETE_ON_ERROR:

# No file stands for the gate, so it fails on every run until the regressions are gone.
all: $(VERDICTS)
	@fmt-table --table gate --columns candidate,status,a_ns,b_ns,gap_ns,ratio --top 10 $<
	@passed=$$(grep -c '"status":"passed"' $<); \
	echo "$$passed of $(words $(NAMES)) passed"; \
	[ "$$passed" -eq $(words $(NAMES)) ] || { echo 'see $(RESULTS)/*.txt for the reasons'; exit 1; }

$(VERDICTS): $(COMPARISONS) FORCE
	@table-merge --by source --table gate -o $@ $(COMPARISONS)

# A regression (1) is a result to keep. Trouble (2) leaves no row, so it is tried again.
$(COMPARISONS): $(RESULTS)/%.ndjson: $(BASELINE)/% $(CANDIDATE)/% $(RESULTS)/settings
	@rm -f '$@' '$(@:.ndjson=.txt)'
	@trace-diff -q $(LIMITS) -o '$@' '$<' '$(word 2,$^)'; \
	case $$? in 0) ;; 1) fmt-table -o '$(@:.ndjson=.txt)' '$@' ;; *) exit 2 ;; esac

# Rewritten only when it would differ. The verdicts go first, so that trouble leaves none behind.
$(RESULTS)/settings: export settings = $(SETTINGS)
$(RESULTS)/settings: FORCE
	@mkdir -p $(@D) && rm -f $(VERDICTS)
	@[ "$$settings" = "$$(cat $@ 2>/dev/null)" ] || printf '%s\n' "$$settings" >$@
