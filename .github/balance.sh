#!/usr/bin/env bash
# The action's work. The report and the summary are written whatever the checks find, and the worst exit code is kept.
set -u

summary=$(mktemp)
check=(craftodds check "--tolerance=$TOLERANCE" --format github --also "markdown=$summary")
if [ -n "$BASELINE" ]; then check+=("--baseline=$BASELINE"); fi

craftodds report "--out=$REPORT" -- "$SCENARIOS"
reported=$?
"${check[@]}" -- "$SCENARIOS"
checked=$?
cat "$summary" >> "$GITHUB_STEP_SUMMARY"
rm -f "$summary"
exit $((reported > checked ? reported : checked))
