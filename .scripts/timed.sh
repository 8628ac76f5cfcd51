#!/bin/sh
# timed.sh NAME COMMAND...   runs the command, prints how long it took, and exits with its status.
name=$1
shift
start=$(date +%s)
"$@"
status=$?
echo "-- $name: $(($(date +%s) - start)) s$([ "$status" = 0 ] || echo ', FAILED')"
exit "$status"
