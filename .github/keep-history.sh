#!/usr/bin/env bash
# Adds the new lines of FOLDER/history.jsonl, and its plot, to the branch runtime-history of origin.
set -euo pipefail
folder=$1
branch=runtime-history
[ -f "$folder/history.jsonl" ] || exit 0

entry() { printf '100644 blob %s\t%s\n' "$(git hash-object -w --stdin)" "$1"; }

# Another run may push first. Its lines are then fetched, and kept.
for _ in 1 2 3 4 5; do
  parent=
  if git fetch --quiet origin "$branch"; then parent=$(git rev-parse FETCH_HEAD); fi
  tree=$({
    { [ -z "$parent" ] || git show "$parent:history.jsonl"; cat "$folder/history.jsonl"; } |
      awk '!seen[$0]++' | entry history.jsonl
    [ ! -f "$folder/history.png" ] || entry history.png < "$folder/history.png"
  } | git mktree)
  commit=$(git -c user.name='github-actions[bot]' -c user.email='github-actions[bot]@users.noreply.github.com' \
    commit-tree "$tree" ${parent:+-p "$parent"} -m "Record the times of ${GITHUB_SHA:-a run}")
  if git push --quiet origin "$commit:refs/heads/$branch"; then exit 0; fi
  sleep 2
done
exit 1
