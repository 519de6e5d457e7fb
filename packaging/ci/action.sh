#!/bin/bash
# The one step of action.yml. Its inputs are split into words, and never evaluated.
set -euo pipefail

PATH=$GITHUB_ACTION_PATH/bin:$PATH
if ! command -v wireproof >/dev/null; then
  echo "::error::There is no wireproof. Use the unpacked tarball as the action, or install the wheel first."
  exit 2
fi

add_words() {
  local words
  mapfile -d '' words < <(xargs -r printf '%s\0' <<<"$1")
  wait $! || exit 2
  arguments+=("${words[@]}")
}

add_candidate() {
  [[ -z $INPUT_KNOWN_FAILURES ]] || arguments+=(--known-failures "$INPUT_KNOWN_FAILURES")
  add_words "$INPUT_OPTIONS"
  [[ -z $INPUT_COMMAND ]] || arguments+=(--)
  add_words "$INPUT_COMMAND"
}

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
touch "$scratch/summary" "$scratch/annotations"
pages=(--html "$INPUT_REPORTS/report.html" --markdown "$scratch/summary" --annotations "$scratch/annotations")
files=(--json "$INPUT_REPORTS/report.json" --junit "$INPUT_REPORTS/junit.xml" "${pages[@]}")

if [[ -n $INPUT_MERGE ]]; then
  mapfile -d '' reports < <(find "$INPUT_MERGE" -name '*.json' -print0 | sort -z)
  arguments=(report "${reports[@]}" "${pages[@]}")
  add_words "$INPUT_OPTIONS"
elif [[ -n $INPUT_FUZZ ]]; then
  arguments=(fuzz "$INPUT_FUZZ" --out "$INPUT_REPORTS")
  add_candidate
else
  arguments=(run "${files[@]}")
  add_words "$INPUT_CASES"
  [[ -z $INPUT_SHARD ]] || arguments+=(--shard "$INPUT_SHARD")
  add_candidate
fi

# The output quotes the candidate, and the runner obeys some commands anywhere in a line.
token=$(od -An -N16 -tx1 /dev/urandom | tr -d ' ')
echo "::stop-commands::$token"
status=0
wireproof "${arguments[@]}" 2>&1 || status=$?
if [[ -n $INPUT_FUZZ && $status -lt 2 ]]; then
  wireproof report "$INPUT_REPORTS" "${pages[@]}" >/dev/null || true
fi
echo "::$token::"

cat "$scratch/annotations"
if [[ $status -lt 2 ]]; then
  cat "$scratch/summary" >>"$GITHUB_STEP_SUMMARY"
else
  echo "::error title=Wireproof::The candidate could not be judged; the log of this step says why."
  echo "## Wireproof: not judged" >>"$GITHUB_STEP_SUMMARY"
fi
echo "status=$status" >>"$GITHUB_OUTPUT"
exit "$status"
