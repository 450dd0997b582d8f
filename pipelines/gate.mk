# A regression gate over two folders of profiles, for GNU make. Use it as it is, or copy it.
#
#     make -j8 -f gate.mk BASELINE=main CANDIDATE=branch
#
# Each profile is compared with its namesake, and again only when the content of either one or a
# setting changes. A regression leaves a report, RESULTS/NAME.txt. See profpipe-fleet(7).

BASELINE = baseline
CANDIDATE = candidate
PROFILES = *
RESULTS = gate
# Options of trace-diff(1).
LIMITS = --fail-over 5%

# make would split and expand a file's name, and so would a shell that found it in a command. So the
# targets are numbers, and names are only ever the values of shell variables.
quote = '$(subst ','\'',$(1))'
VARIABLES := baseline=$(call quote,$(BASELINE)) candidate=$(call quote,$(CANDIDATE)) \
	profiles=$(call quote,$(PROFILES)) results=$(call quote,$(RESULTS));

# From both folders, so that a profile which one of them lacks is an error. Each name ends in NUL.
# The export that nvtx-extract keeps beside a listed report is the same profile again.
LIST_NAMES = for folder in "$$baseline" "$$candidate"; do for path in "$$folder"/$$profiles; do \
	case $$path in \
	(*.sqlite) report=$${path%.sqlite}.nsys-rep ;; \
	(*.nsys-rep.export) report=$${path%.export} ;; \
	(*) report= ;; \
	esac; \
	case $$report in ("$$folder"/$$profiles) [ ! -e "$$report" ] || continue ;; esac; \
	if [ -e "$$path" ] || [ -L "$$path" ]; then printf '%s\0' "$${path\#"$$folder"/}"; fi; \
	done; done | LC_ALL=C sort -zu
COUNT := $(shell $(VARIABLES) $(LIST_NAMES) | tr -cd '\0' | wc -c)
PAIRS := $(addprefix pair-,$(shell seq $(COUNT)))

$(if $(PAIRS),,$(error there is no profile in $(BASELINE) or $(CANDIDATE)))

MAKEFLAGS += --no-builtin-rules
.PHONY: all names $(PAIRS)
.ONESHELL:
.SHELLFLAGS = -ec

# No file stands for the gate, so it fails on every run until the regressions are gone.
all: $(PAIRS)
	@$(VARIABLES)
	(cd -- "$$results" && sed -z 's|.*|./&.ndjson|' .state/names | xargs -0 cat) |
		table-merge --by source --table gate -o "$$results/verdicts"
	fmt-table --table gate --columns candidate,status,metric,a_ns,b_ns,gap_ns,ratio --top 10 \
		<"$$results/verdicts"
	passed=$$(grep -c '"status":"passed"' <"$$results/verdicts") || true
	echo "$$passed of $(COUNT) passed"
	[ "$$passed" -eq $(COUNT) ] || { printf 'see %s/*.txt for the reasons\n' "$$results"; exit 1; }

# A regression (1) is a result to keep. Trouble (2) leaves no row, so it is tried again.
$(PAIRS): pair-%: names
	@$(VARIABLES)
	name=$$(sed -zn '$*{p;q}' <"$$results/.state/names" | tr -d '\0')
	a=$$baseline/$$name b=$$candidate/$$name result=$$results/$$name
	record=$$results/.state/inputs/$$name

	# Dates say nothing after tar or cp -p, or about the files inside a folder.
	checksum() { [ ! -e "$$1" ] || find -L "$$1" -type f -exec cksum {} + | LC_ALL=C sort; }
	set -- $(LIMITS)
	inputs=$$(trace-diff --version
		for path in "$$a" "$$b"; do checksum "$$path"; checksum "$$path-wal"; done
		for word; do printf '%s\n' "$$word"; [ ! -f "$${word#*=}" ] || cksum <"$${word#*=}"; done)
	if [ -f "$$record" ] && [ -f "$$result.ndjson" ] && [ "$$inputs" = "$$(cat <"$$record")" ]; then
		exit 0
	fi

	if { [ -e "$$result.ndjson" ] && ! grep -qs '"table":"sides"' -- "$$result.ndjson"; } ||
		{ [ -e "$$result.txt" ] && ! grep -qs '"status":"failed"' -- "$$result.ndjson"; }; then
		printf '%s\n' "$$result.ndjson or .txt: the gate did not write it; move it, or set RESULTS" >&2
		exit 2
	fi
	rm -f -- "$$record" "$$result.txt" "$$result.ndjson"
	mkdir -p -- "$${record%/*}" "$${result%/*}"
	trace-diff -q "$$@" -o "$$result.ndjson" -- "$$a" "$$b" || case $$? in
		1) fmt-table -o "$$result.txt" <"$$result.ndjson" ;;
		*) exit 2 ;;
	esac
	printf '%s\n' "$$inputs" >"$$record"

# The verdicts go first, so that trouble leaves none behind.
names:
	@$(VARIABLES)
	if [ "$$results" -ef "$$baseline" ] || [ "$$results" -ef "$$candidate" ] ||
		{ [ -e "$$results/verdicts" ] && ! grep -qs '"table":"gate"' -- "$$results/verdicts"; }; then
		printf '%s\n' "$$results: holds profiles, or verdicts that are not the gate's; set RESULTS" >&2
		exit 2
	fi
	mkdir -p -- "$$results/.state"
	rm -f -- "$$results/verdicts"
	$(LIST_NAMES) >"$$results/.state/names"
