#!/usr/bin/env bash
# The action's work. The report and the summary are written whatever the checks find, and the worst exit code is kept.
set -u

worst=0
attempt() {
    "$@"
    local code=$?
    if [ "$code" -gt "$worst" ]; then worst=$code; fi
}

check=(craftodds check "--tolerance=$TOLERANCE")
if [ -n "$BASELINE" ]; then check+=("--baseline=$BASELINE"); fi

attempt craftodds report "--out=$REPORT" -- "$SCENARIOS"
attempt "${check[@]}" --format markdown -- "$SCENARIOS" >> "$GITHUB_STEP_SUMMARY" 2> /dev/null
attempt "${check[@]}" --format github -- "$SCENARIOS"
exit "$worst"
